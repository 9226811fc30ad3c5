// The functions, members and virtual functions in the headers of release 0.1.0. See declarations.cpp.

// experiments/assembly.hpp
GIVES((Assembly(an<Options>(), an<const Registry&>(), an<const Log&>())), Assembly);
GIVES((an<Assembly&>().prepare()), void);
GIVES((an<const Assembly&>().parameters()), std::vector<Parameter>);
GIVES((an<const Assembly&>().parameter_count()), Index);
GIVES((an<const Assembly&>().save_state()), Archive);
GIVES((an<const Assembly&>().load_state(an<const Archive&>())), void);
GIVES((an<Assembly>().experiment), Options);
GIVES((an<Assembly>().manifold), ManifoldPtr);
GIVES((an<Assembly>().model), std::unique_ptr<Model>);
GIVES((an<Assembly>().dataset), const Dataset*);

// experiments/command_line.hpp
GIVES((horo::run_command_line(an<int>(), an<const char*const*>(), an<const Registry&>())), int);

// experiments/compare/comparison.hpp
GIVES((an<ComparedRun>().folder), Path);
GIVES((an<ComparedRun>().seed), Index);
GIVES((an<ComparedRun>().tuned), std::vector<std::pair<std::string, std::string>>);
GIVES((an<ComparedRun>().result), RunResult);
GIVES((an<ComparedRun>().is_chosen), bool);
GIVES((an<Arm>().varied), std::vector<std::pair<std::string, std::string>>);
GIVES((an<Arm>().runs), std::vector<ComparedRun>);
GIVES((an<const Arm&>().name()), std::string);
GIVES((an<const Arm&>().geometry()), const std::string&);
GIVES((an<const Arm&>().is_flat()), bool);
GIVES((an<const Arm&>().chosen()), std::vector<const ComparedRun*>);
GIVES((an<const Arm&>().scores(an<const std::string&>())), std::vector<double>);
GIVES((an<const Arm&>().failures()), Index);
GIVES((Contrast::Finding::better), Contrast::Finding);
GIVES((Contrast::Finding::worse), Contrast::Finding);
GIVES((Contrast::Finding::unclear), Contrast::Finding);
GIVES((Contrast::Finding::too_few_pairs), Contrast::Finding);
GIVES((an<Contrast>().arm), unsigned long);
GIVES((an<Contrast>().baseline), unsigned long);
GIVES((an<Contrast>().pairs), Index);
GIVES((an<Contrast>().difference), double);
GIVES((an<Contrast>().margin), double);
GIVES((an<Contrast>().finding), Contrast::Finding);
GIVES((an<Contrast>().is_about_geometry), bool);
GIVES((Comparison(an<std::string>(), an<std::vector<Arm>>(), an<std::string>(), an<std::string>())), Comparison);
GIVES((an<Comparison>().name), std::string);
GIVES((an<Comparison>().arms), std::vector<Arm>);
GIVES((an<Comparison>().metric), std::string);
GIVES((an<Comparison>().selection_metric), std::string);
GIVES((an<Comparison>().contrasts), std::vector<Contrast>);
GIVES((an<Comparison>().warnings), std::vector<std::string>);
GIVES((an<const Comparison&>().contrast_of(an<unsigned long>())), const Contrast*);
GIVES((an<const Comparison&>().has_search()), bool);
GIVES((an<const Comparison&>().verdict()), std::vector<std::string>);
GIVES((horo::compare_runs(an<const std::vector<Path>&>(), an<std::string>())), Comparison);
GIVES((horo::compare_runs(an<const std::vector<Path>&>())), Comparison);

// experiments/compare/execution.hpp
GIVES((an<ComparisonFolder>().path), Path);
GIVES((an<const ComparisonFolder&>().plan()), Path);
GIVES((an<const ComparisonFolder&>().report()), Path);
GIVES((an<const ComparisonFolder&>().plots()), Path);
GIVES((an<const ComparisonFolder&>().summary(an<const std::string&>())), Path);
GIVES((an<const ComparisonFolder&>().runs()), Path);
GIVES((an<ExecutionSettings>().folder), Path);
GIVES((an<ExecutionSettings>().force), bool);
GIVES((an<ExecutionSettings>().jobs), int);
GIVES((horo::run_comparison(an<const Plan&>(), an<const ExecutionSettings&>(), an<const Registry&>(), an<const Observer&>())), Comparison);
GIVES((horo::run_comparison(an<const Plan&>(), an<const ExecutionSettings&>(), an<const Registry&>())), Comparison);
GIVES((horo::write_comparison(an<const Comparison&>(), an<const ComparisonFolder&>())), void);

// experiments/compare/plan.hpp
GIVES((horo::settings_text(an<const std::vector<std::pair<std::string, std::string>>&>())), std::string);
GIVES((an<Trial>().tuned), std::vector<std::pair<std::string, std::string>>);
GIVES((an<Trial>().experiment), std::string);
GIVES((an<const Trial&>().operator==(an<const Trial&>())), bool);
GIVES((an<PlannedArm>().varied), std::vector<std::pair<std::string, std::string>>);
GIVES((an<PlannedArm>().trials), std::vector<Trial>);
GIVES((an<PlannedArm>().data_digest), std::string);
GIVES((an<const PlannedArm&>().operator==(an<const PlannedArm&>())), bool);
GIVES((Plan::most_runs), const Index);
GIVES((an<Plan>().name), std::string);
GIVES((an<Plan>().arms), std::vector<PlannedArm>);
GIVES((an<Plan>().first_seed), Index);
GIVES((an<Plan>().seeds), Index);
GIVES((an<Plan>().metric), std::string);
GIVES((an<Plan>().selection_metric), std::string);
GIVES((an<Plan>().plugin_builds), std::set<std::string>);
GIVES((an<const Plan&>().runs()), Index);
GIVES((an<const Plan&>().run_folder(an<unsigned long>(), an<Index>(), an<unsigned long>())), Path);
GIVES((an<const Plan&>().continues(an<const Plan&>())), bool);
GIVES((an<const Plan&>().to_json()), std::string);
GIVES((Plan::read(an<const Path&>())), Plan);
GIVES((an<PlanRequest>().experiment), std::string);
GIVES((an<PlanRequest>().overrides), std::vector<std::string>);
GIVES((an<PlanRequest>().vary), std::vector<std::string>);
GIVES((an<PlanRequest>().tune), std::vector<std::string>);
GIVES((an<PlanRequest>().skips_search), bool);
GIVES((horo::make_plan(an<const PlanRequest&>(), an<const Registry&>(), an<const Log&>())), Plan);
GIVES((horo::require_same_data(an<const Plan&>(), an<const Registry&>())), void);

// experiments/experiment.hpp
GIVES((horo::standard_registry()), Registry);
GIVES((horo::experiment_type()), OptionType);
GIVES((horo::read_experiment(an<const std::string&>())), Config);
GIVES((horo::command_line_value(an<const std::string&>())), Config);
GIVES((horo::apply_overrides(an<Config&>(), an<const std::vector<std::string>&>())), void);
GIVES((horo::listed_plugins(an<const Config&>())), std::vector<Config>);
GIVES((horo::check_experiment(an<Config>(), an<const Registry&>())), Options);
GIVES((horo::load_experiment(an<const std::string&>(), an<const std::vector<std::string>&>(), an<const Registry&>())), Options);
GIVES((horo::experiment_from_yaml(an<const std::string&>(), an<const Registry&>(), an<const std::vector<std::string>&>())), Options);
GIVES((horo::experiment_from_yaml(an<const std::string&>(), an<const Registry&>())), Options);
GIVES((horo::comparison_settings(an<const Config&>(), an<const Registry&>())), Options);
GIVES((horo::data_settings(an<const std::string&>(), an<const Path&>(), an<const std::vector<std::string>&>(), an<const Registry&>())), Options);
GIVES((horo::flat_settings(an<const Config&>())), std::vector<std::pair<std::string, std::string>>);
GIVES((an<ShippedExperiment>().name), std::string);
GIVES((an<ShippedExperiment>().path), Path);
GIVES((an<ShippedExperiment>().summary), std::string);
GIVES((horo::shipped_experiments()), std::vector<ShippedExperiment>);

// experiments/observer.hpp
GIVES((an<Progress>().done), double);
GIVES((an<Progress>().first), Index);
GIVES((an<Progress>().last), Index);
GIVES((an<Progress>().latest), const std::map<std::string, double>*);
GIVES((an<Progress>().unit), const char*);
GIVES((an<Observer>().log), Log);
GIVES((an<Observer>().progress), std::function<void (const Progress&)>);
GIVES((an<Observer>().stop), const std::atomic<bool>*);
GIVES((an<Observer>().ranks), Ranks*);

// experiments/plugin.hpp
GIVES((horo::load_plugin(an<Registry&>(), an<const Path&>())), void);
GIVES((horo::load_plugins_of(an<const Config&>(), an<Registry&>())), void);

// experiments/query.hpp
GIVES((an<Neighbour>().name), std::string);
GIVES((an<Neighbour>().distance), double);
GIVES((Query(an<Embedding>())), Query);
GIVES((an<const Query&>().distance(an<const std::string&>(), an<const std::string&>())), double);
GIVES((an<const Query&>().is_a(an<const std::string&>(), an<const std::string&>())), double);
GIVES((an<const Query&>().nearest(an<const std::string&>(), an<Index>(), an<const std::function<bool (int)>&>())), std::vector<Neighbour>);
GIVES((an<const Query&>().nearest(an<const std::string&>(), an<Index>())), std::vector<Neighbour>);
GIVES((an<const Query&>().ancestors(an<const std::string&>())), std::vector<Neighbour>);
GIVES((an<const Query&>().descendants(an<const std::string&>(), an<Index>())), std::vector<Neighbour>);

// experiments/run.hpp
GIVES((an<Destination>().folder), Path);
GIVES((an<Destination>().name), std::string);
GIVES((an<Destination>().force), bool);
GIVES((an<FinishedRun>().folder), Path);
GIVES((an<FinishedRun>().result), RunResult);
GIVES((horo::run_experiment(an<const Options&>(), an<const Destination&>(), an<const Registry&>(), an<const Observer&>())), FinishedRun);
GIVES((horo::run_experiment(an<const Options&>(), an<const Destination&>(), an<const Registry&>())), FinishedRun);
GIVES((horo::resume_run(an<const Path&>(), an<const std::vector<std::string>&>(), an<const Registry&>(), an<const Observer&>())), FinishedRun);
GIVES((horo::resume_run(an<const Path&>(), an<const std::vector<std::string>&>(), an<const Registry&>())), FinishedRun);

// experiments/run_folder.hpp
GIVES((an<RunFolder>().path), Path);
GIVES((an<const RunFolder&>().config()), Path);
GIVES((an<const RunFolder&>().result()), Path);
GIVES((an<const RunFolder&>().history()), Path);
GIVES((an<const RunFolder&>().checkpoint()), Path);
GIVES((an<const RunFolder&>().embedding()), Path);
GIVES((an<const RunFolder&>().report()), Path);
GIVES((an<const RunFolder&>().plots()), Path);
GIVES((an<const RunFolder&>().conclusions()), std::vector<Path>);
GIVES((an<const RunFolder&>().files()), std::vector<Path>);
GIVES((an<const RunFolder&>().has_only_settings()), bool);
GIVES((an<const RunFolder&>().clear()), void);
GIVES((an<const RunFolder&>().clear_conclusions()), void);
GIVES((horo::require_unused(an<const Path&>())), void);
GIVES((horo::make_numbered_folder(an<const std::string&>())), Path);
GIVES((FolderLock(an<const Path&>())), FolderLock);
GIVES((horo::folder_name(an<const Path&>())), std::string);
GIVES((horo::remove_plots(an<const Path&>())), void);

// experiments/run_result.hpp
GIVES((an<RunResult>().status), std::string);
GIVES((an<RunResult>().error), std::string);
GIVES((an<RunResult>().model), std::string);
GIVES((an<RunResult>().geometry), std::string);
GIVES((an<RunResult>().c), double);
GIVES((an<RunResult>().embeds_points), bool);
GIVES((an<RunResult>().embedding_c), double);
GIVES((an<RunResult>().metrics), std::map<std::string, double>);
GIVES((an<RunResult>().headline), std::string);
GIVES((an<RunResult>().parameters), Index);
GIVES((an<RunResult>().epochs), Index);
GIVES((an<RunResult>().best_epoch), Index);
GIVES((an<RunResult>().train_seconds), double);
GIVES((an<RunResult>().total_seconds), double);
GIVES((an<RunResult>().examples_per_second), double);
GIVES((an<RunResult>().threads), int);
GIVES((an<RunResult>().ranks), int);
GIVES((an<RunResult>().lock_free), bool);
GIVES((an<RunResult>().clamped_points), Index);
GIVES((an<RunResult>().largest_radius), double);
GIVES((an<RunResult>().c_hit_bound), bool);
GIVES((an<RunResult>().data_digest), std::string);
GIVES((an<RunResult>().split_digest), std::string);
GIVES((an<RunResult>().plugin_builds), std::set<std::string>);
GIVES((an<const RunResult&>().description()), std::string);
GIVES((an<const RunResult&>().workers()), std::string);
GIVES((an<const RunResult&>().health_warnings(an<const std::string&>())), std::vector<std::string>);
GIVES((an<const RunResult&>().to_json()), std::string);
GIVES((RunResult::from_json(an<const std::string&>(), an<const Path&>())), RunResult);
GIVES((RunResult::read(an<const Path&>())), RunResult);
GIVES((horo::to_json(an<const std::map<std::string, double>&>())), std::string);
GIVES((an<History>().epochs), std::vector<std::map<std::string, double>>);
GIVES((an<const History&>().series(an<const std::string&>(), an<const std::string&>())), Series);
GIVES((an<const History&>().to_csv()), std::string);
GIVES((History::from_csv(an<std::string>(), an<const Path&>())), History);

// experiments/saved_run.hpp
GIVES((SavedRun(an<const Path&>(), an<const Registry&>(), an<Log>())), SavedRun);
GIVES((SavedRun(an<const Path&>(), an<const Registry&>())), SavedRun);
GIVES((an<const SavedRun&>().experiment(an<const std::vector<std::string>&>())), Options);
GIVES((an<const SavedRun&>().experiment()), Options);
GIVES((an<const SavedRun&>().model()), Assembly);
GIVES((an<const SavedRun&>().model_with_data(an<const std::vector<std::string>&>())), Assembly);
GIVES((an<const SavedRun&>().model_with_data()), Assembly);
GIVES((an<const SavedRun&>().evaluate(an<const std::vector<std::string>&>())), std::map<std::string, double>);
GIVES((an<const SavedRun&>().evaluate()), std::map<std::string, double>);
GIVES((an<const SavedRun&>().apply(an<const Path&>(), an<std::ostream&>(), an<const std::vector<std::string>&>())), void);
GIVES((an<const SavedRun&>().apply(an<const Path&>(), an<std::ostream&>())), void);
GIVES((an<const SavedRun&>().sample(an<Index>(), an<unsigned long>(), an<std::ostream&>())), void);
GIVES((an<const SavedRun&>().embedding()), Embedding);
GIVES((an<const SavedRun&>().folder()), const RunFolder&);
GIVES((an<const SavedRun&>().checkpoint()), const Archive&);

// framework/autodiff/gradient_check.hpp
GIVES((an<GradientTolerance>().step), double);
GIVES((an<GradientTolerance>().error), double);
GIVES((an<GradientTolerance>().allows_kinks), bool);
GIVES((an<GradientCheck>().passed), bool);
GIVES((an<GradientCheck>().worst_error), double);
GIVES((an<GradientCheck>().message), std::string);
GIVES((an<GradientCheck>().worst_input), unsigned long);
GIVES((an<GradientCheck>().kinks), Index);
GIVES((horo::check_gradient(an<const std::function<Tensor ()>&>(), an<const std::vector<Tensor>&>(), an<const GradientTolerance&>())), GradientCheck);
GIVES((horo::check_gradient(an<const std::function<Tensor ()>&>(), an<const std::vector<Tensor>&>())), GradientCheck);

// framework/autodiff/lanes.hpp
GIVES((Lanes::count), const int);
GIVES((an<Lanes::Vector>()), __attribute__((__vector_size__(2* sizeof(double)))) double);
GIVES((an<Lanes>().lanes), __attribute__((__vector_size__(2* sizeof(double)))) double);
GIVES((Lanes()), Lanes);
GIVES((Lanes(an<__attribute__((__vector_size__(2* sizeof(double)))) double const&>())), Lanes);
GIVES((Lanes(an<double>())), Lanes);
GIVES((Lanes::load(an<const double*>())), Lanes);
GIVES((an<const Lanes&>().store(an<double*>())), void);
GIVES((an<const Lanes&>().operator[](an<int>())), double);

// framework/autodiff/parameter.hpp
GIVES((an<Parameter>().name), std::string);
GIVES((an<Parameter>().value), Tensor);
GIVES((an<Parameter>().curvature_of), ManifoldPtr);
GIVES((horo::require_memory_to_train(an<const std::string&>(), an<const Shape&>(), an<DType>())), void);

// framework/autodiff/tape.hpp
GIVES((an<Tape::Backward>()), std::function<void (const Tensor&)>);
GIVES((Tape()), Tape);
GIVES((Tape::current()), Tape*);
GIVES((an<Tape&>().backward(an<const Tensor&>())), void);
GIVES((an<Tape&>().backward(an<const Tensor&>(), an<const Tensor&>())), void);
GIVES((an<Tape&>().push(an<const Tensor&>(), an<std::function<void (const Tensor&)>>())), void);
GIVES((an<Tape&>().label(an<const std::string&>(), an<const Tensor&>())), void);
GIVES((an<Tape::Label>().name), const std::string*);
GIVES((an<Tape::Label>().value), Tensor);
GIVES((an<const Tape&>().labels()), const std::vector<Tape::Label>&);
GIVES((PauseTape()), PauseTape);

// framework/config/config.hpp
GIVES((an<Origin>().source), std::string);
GIVES((an<Origin>().line), int);
GIVES((an<Origin>().directory), Path);
GIVES((an<Origin>().shipped), bool);
GIVES((an<Origin>().from_run_folder), bool);
GIVES((an<const Origin&>().text()), std::string);
GIVES((Config::Kind::null), Config::Kind);
GIVES((Config::Kind::scalar), Config::Kind);
GIVES((Config::Kind::list), Config::Kind);
GIVES((Config::Kind::map), Config::Kind);
GIVES((an<Config>().kind), Config::Kind);
GIVES((an<Config>().text), std::string);
GIVES((an<Config>().items), std::vector<Config>);
GIVES((an<Config>().keys), std::vector<std::string>);
GIVES((an<Config>().origin), Origin);
GIVES((an<Config>().left_over), bool);
GIVES((Config::scalar(an<std::string>(), an<const Origin&>())), Config);
GIVES((Config::scalar(an<std::string>())), Config);
GIVES((Config::map(an<const Origin&>())), Config);
GIVES((Config::map()), Config);
GIVES((Config::typed(an<const Config&>())), Config);
GIVES((an<const Config&>().find(an<std::string_view>())), const Config*);
GIVES((an<Config&>().find(an<std::string_view>())), Config*);
GIVES((an<Config&>().set(an<std::string_view>(), an<Config>())), Config&);
GIVES((an<Config&>().erase(an<std::string_view>())), void);
GIVES((an<Config&>().merge(an<const Config&>())), void);
GIVES((an<Config&>().merge_at(an<std::string_view>(), an<const Config&>())), void);
GIVES((horo::parse_yaml(an<const std::string&>(), an<const Origin&>())), Config);
GIVES((horo::to_yaml(an<const Config&>())), std::string);
GIVES((horo::to_inline_yaml(an<const Config&>())), std::string);

// framework/config/option.hpp
GIVES((OptionType::Kind::integer), OptionType::Kind);
GIVES((OptionType::Kind::number), OptionType::Kind);
GIVES((OptionType::Kind::flag), OptionType::Kind);
GIVES((OptionType::Kind::text), OptionType::Kind);
GIVES((OptionType::Kind::path), OptionType::Kind);
GIVES((OptionType::Kind::choice), OptionType::Kind);
GIVES((OptionType::Kind::component), OptionType::Kind);
GIVES((OptionType::Kind::section), OptionType::Kind);
GIVES((OptionType::Kind::grid), OptionType::Kind);
GIVES((an<OptionType>().kind), OptionType::Kind);
GIVES((an<OptionType>().description), std::string);
GIVES((an<OptionType>().is_list), bool);
GIVES((an<OptionType>().low), double);
GIVES((an<OptionType>().high), double);
GIVES((an<OptionType>().choices), std::vector<std::string>);
GIVES((an<OptionType>().component_kind), std::string);
GIVES((an<OptionType>().options), std::vector<Option>);
GIVES((Option::required), const char*const);
GIVES((Option::unset), const char*const);
GIVES((an<Option>().name), std::string);
GIVES((an<Option>().type), OptionType);
GIVES((an<Option>().fallback), std::string);
GIVES((an<Option>().help), std::string);
GIVES((horo::type::integer(an<Index>(), an<Index>())), OptionType);
GIVES((horo::type::integer(an<Index>())), OptionType);
GIVES((horo::type::number()), OptionType);
GIVES((horo::type::positive()), OptionType);
GIVES((horo::type::non_negative()), OptionType);
GIVES((horo::type::share()), OptionType);
GIVES((horo::type::flag()), OptionType);
GIVES((horo::type::text()), OptionType);
GIVES((horo::type::path()), OptionType);
GIVES((horo::type::path_or(an<std::string>())), OptionType);
GIVES((horo::type::choice(an<std::vector<std::string>>())), OptionType);
GIVES((horo::type::component(an<std::string>())), OptionType);
GIVES((horo::type::section(an<std::vector<Option>>())), OptionType);
GIVES((horo::type::grid()), OptionType);
GIVES((horo::type::list(an<OptionType>())), OptionType);
GIVES((horo::operator+(an<std::vector<Option>>(), an<const std::vector<Option>&>())), std::vector<Option>);

// framework/config/options.hpp
GIVES((Options()), Options);
GIVES((Options::check(an<const Config&>(), an<const OptionType&>(), an<const Registry&>(), an<const std::string&>())), Options);
GIVES((Options::check(an<const Config&>(), an<const OptionType&>(), an<const Registry&>())), Options);
GIVES((an<const Options&>().has(an<std::string_view>())), bool);
GIVES((an<const Options&>().integer(an<std::string_view>())), Index);
GIVES((an<const Options&>().number(an<std::string_view>())), double);
GIVES((an<const Options&>().flag(an<std::string_view>())), bool);
GIVES((an<const Options&>().text(an<std::string_view>())), const std::string&);
GIVES((an<const Options&>().path(an<std::string_view>())), Path);
GIVES((an<const Options&>().texts(an<std::string_view>())), std::vector<std::string>);
GIVES((an<const Options&>().section(an<std::string_view>())), Options);
GIVES((an<const Options&>().sections(an<std::string_view>())), std::vector<Options>);
GIVES((an<const Options&>().where()), std::string);
GIVES((an<const Options&>().where(an<std::string_view>())), std::string);
GIVES((an<const Options&>().config()), const Config&);

// framework/config/registry.hpp
GIVES((an<Registry::Entry>().kind), std::string);
GIVES((an<Registry::Entry>().name), std::string);
GIVES((an<Registry::Entry>().help), std::string);
GIVES((an<Registry::Entry>().options), std::vector<Option>);
GIVES((an<Registry::Entry>().factory), std::any);
GIVES((an<const Registry&>().find(an<std::string_view>(), an<std::string_view>())), const Registry::Entry*);
GIVES((an<const Registry&>().names(an<std::string_view>())), std::vector<std::string>);
GIVES((an<const Registry&>().entries()), const std::deque<Registry::Entry>&);
GIVES((an<Registry>().plugins), std::vector<Path>);
GIVES((an<Registry>().plugin_builds), std::set<std::string>);

// framework/core/error.hpp
GIVES((Interrupted()), Interrupted);

// framework/core/index.hpp
GIVES((horo::divide_up(an<Index>(), an<Index>())), Index);
GIVES((horo::round_up(an<Index>(), an<Index>())), Index);
GIVES((horo::indices(an<Index>())), std::vector<Index>);

// framework/core/log.hpp
GIVES((an<Log>().note), std::function<void (const std::string&)>);
GIVES((an<Log>().warn), std::function<void (const std::string&)>);

// framework/core/parallel.hpp
GIVES((horo::thread_count()), int);
GIVES((horo::with_threads(an<int>(), an<const std::function<void ()>&>())), void);
GIVES((horo::parallel_tasks(an<Index>(), an<const std::function<void (Index)>&>())), void);
GIVES((horo::rows_per_task(an<Index>())), Index);

// framework/core/random.hpp
GIVES((Random(an<unsigned long>(), an<std::string_view>())), Random);
GIVES((Random(an<unsigned long>())), Random);
GIVES((an<Random&>().bits()), unsigned long);
GIVES((Random::bits_at(an<unsigned long>(), an<unsigned long>())), unsigned long);
GIVES((an<Random&>().uniform()), double);
GIVES((an<Random&>().uniform(an<double>(), an<double>())), double);
GIVES((an<Random&>().normal()), double);
GIVES((an<Random&>().normal_pair()), std::array<double, 2>);
GIVES((an<Random&>().gamma(an<double>())), double);
GIVES((an<Random&>().below(an<Index>())), Index);
GIVES((an<Random&>().subset(an<Index>(), an<Index>())), std::vector<Index>);
GIVES((an<Random&>().fork()), Random);
GIVES((an<const Random&>().state()), std::string);
GIVES((an<Random&>().restore(an<const std::string&>())), void);

// framework/core/text.hpp
GIVES((horo::continues_character(an<char>())), bool);
GIVES((horo::lowercase(an<std::string_view>())), std::string);
GIVES((horo::trim(an<std::string_view>())), std::string_view);
GIVES((horo::parse_number(an<std::string_view>())), std::optional<double>);
GIVES((horo::parse_integer(an<std::string_view>())), std::optional<Index>);
GIVES((horo::counted(an<Index>(), an<std::string_view>(), an<std::string_view>())), std::string);
GIVES((horo::counted(an<Index>(), an<std::string_view>())), std::string);
GIVES((horo::excerpt(an<std::string_view>())), std::string);
GIVES((horo::listed(an<const std::vector<std::string>&>(), an<Index>(), an<std::string_view>())), std::string);
GIVES((horo::listed(an<const std::vector<std::string>&>())), std::string);
GIVES((horo::suggestion(an<std::string_view>(), an<const std::vector<std::string>&>())), std::string);

// framework/data/archive.hpp
GIVES((Archive::read(an<const Path&>())), Archive);
GIVES((an<const Archive&>().write(an<const Path&>())), void);
GIVES((Archive::from_bytes(an<std::string_view>(), an<const Path&>())), Archive);
GIVES((an<const Archive&>().bytes()), std::string);
GIVES((an<const Archive&>().digest()), std::string);
GIVES((an<Archive&>().put(an<const std::string&>(), an<const Tensor&>())), void);
GIVES((an<Archive&>().put_text(an<const std::string&>(), an<std::string>())), void);
GIVES((an<Archive&>().put_texts(an<const std::string&>(), an<const std::vector<std::string>&>())), void);
GIVES((an<Archive&>().put_number(an<const std::string&>(), an<double>())), void);
GIVES((an<Archive&>().put_all(an<const std::string&>(), an<const Archive&>())), void);
GIVES((an<const Archive&>().has(an<const std::string&>())), bool);
GIVES((an<const Archive&>().empty()), bool);
GIVES((an<const Archive&>().tensor(an<const std::string&>())), const Tensor&);
GIVES((an<const Archive&>().text(an<const std::string&>())), const std::string&);
GIVES((an<const Archive&>().texts(an<const std::string&>())), std::vector<std::string>);
GIVES((an<const Archive&>().number(an<const std::string&>())), double);
GIVES((an<const Archive&>().integer(an<const std::string&>())), Index);
GIVES((an<const Archive&>().load(an<const std::string&>(), an<const Tensor&>())), void);
GIVES((an<const Archive&>().under(an<const std::string&>())), Archive);
GIVES((an<const Archive&>().tensors()), const std::map<std::string, Tensor>&);

// framework/data/attributed_graph.hpp
GIVES((an<AttributedGraph>().features), Tensor);
GIVES((an<AttributedGraph>().encoding), TableEncoding);
GIVES((an<AttributedGraph>().labelled), Split);
GIVES((GraphTest::none), GraphTest);
GIVES((GraphTest::labels), GraphTest);
GIVES((GraphTest::links), GraphTest);
GIVES((horo::read_other_graph(an<const Options&>(), an<const TableEncoding&>(), an<GraphTest>(), an<const DataContext&>())), AttributedGraph);

// framework/data/columns.hpp
GIVES((horo::find_column(an<const std::vector<std::string>&>(), an<const Path&>(), an<std::string_view>())), std::optional<Index>);
GIVES((horo::resolve_column(an<const std::vector<std::string>&>(), an<Index>(), an<const Path&>(), an<const std::string&>(), an<const std::string&>())), Index);
GIVES((horo::is_one_of(an<std::string_view>(), an<std::initializer_list<std::string_view>>())), bool);
GIVES((horo::is_index_heading(an<std::string_view>())), bool);
GIVES((horo::respelled_if_whole(an<const std::string&>())), std::string);
GIVES((horo::marks_missing_value(an<std::string_view>())), bool);
GIVES((horo::warn_of_look_alikes(an<std::string_view>(), an<const std::vector<std::string>&>(), an<const Log&>())), void);

// framework/data/dataset.hpp
GIVES((an<Dataset>().digest), std::string);
GIVES((an<Dataset>().split_digest), std::string);
GIVES((an<DataContext>().seed), unsigned long);
GIVES((an<DataContext>().dtype), DType);
GIVES((an<DataContext>().needs_labels), bool);
GIVES((an<DataContext>().log), Log);
GIVES((DataKind::name), const char*const);
GIVES((an<DataKind::Factory>()), std::function<std::unique_ptr<Dataset> (const Options&, const DataContext&)>);
GIVES((horo::package_option(an<std::string>())), Option);
GIVES((horo::package_option()), Option);
GIVES((horo::require_data_file(an<const Options&>(), an<std::string_view>())), void);
GIVES((horo::register_data_sources(an<Registry&>())), void);

// framework/data/edge_list.hpp
GIVES((an<EdgeList>().source), std::string);
GIVES((an<EdgeList>().names), NodeNames);
GIVES((an<EdgeList>().edges), std::vector<Edge>);
GIVES((an<EdgeList>().weights), std::vector<double>);
GIVES((an<EdgeList>().headings), std::array<std::string, 2>);
GIVES((horo::edge_list_options(an<const std::string&>())), std::vector<Option>);
GIVES((horo::read_edge_list(an<const Options&>(), an<const Log&>(), an<NodeNames>())), EdgeList);
GIVES((horo::read_edge_list(an<const Options&>(), an<const Log&>())), EdgeList);
GIVES((horo::read_edge_list(an<const Path&>(), an<const Options&>(), an<const Log&>(), an<NodeNames>())), EdgeList);
GIVES((horo::read_edge_list(an<const Path&>(), an<const Options&>(), an<const Log&>())), EdgeList);
GIVES((horo::is_node_heading(an<std::string_view>())), bool);

// framework/data/embedding_file.hpp
GIVES((an<Embedding>().names), std::vector<std::string>);
GIVES((an<Embedding>().values), Tensor);
GIVES((horo::ambient_values(an<const Tensor&>())), Tensor);
GIVES((horo::write_embedding(an<std::ostream&>(), an<const Embedding&>())), void);
GIVES((horo::read_embedding(an<const Path&>(), an<const ManifoldPtr&>())), Embedding);
GIVES((horo::write_word2vec(an<std::ostream&>(), an<const Embedding&>(), an<const Log&>())), void);
GIVES((horo::read_word2vec(an<const Path&>())), Embedding);

// framework/data/files.hpp
GIVES((horo::read_file(an<const Path&>(), an<unsigned long>())), std::string);
GIVES((horo::read_file(an<const Path&>())), std::string);
GIVES((horo::as_text(an<std::string>(), an<const Path&>())), std::string);
GIVES((horo::write_file(an<const Path&>(), an<const std::function<void (std::ostream&)>&>())), void);
GIVES((horo::write_file(an<const Path&>(), an<std::string_view>())), void);

// framework/data/graded_pairs.hpp
GIVES((an<GradedPair>().specific), std::vector<int>);
GIVES((an<GradedPair>().general), std::vector<int>);
GIVES((an<GradedPair>().rating), double);
GIVES((horo::senses_from_names(an<const NodeNames&>())), std::unordered_map<std::string, std::vector<int>>);
GIVES((horo::read_graded_pairs(an<const Path&>(), an<const std::unordered_map<std::string, std::vector<int>>&>(), an<const Log&>())), std::vector<GradedPair>);

// framework/data/graph_dataset.hpp
GIVES((an<GraphDataset>().graph), Graph);
GIVES((an<GraphDataset>().validation), Adjacency);
GIVES((an<GraphDataset>().test), Adjacency);
GIVES((an<GraphDataset>().weights), std::vector<double>);
GIVES((an<GraphDataset>().labels), std::vector<std::string>);
GIVES((an<GraphDataset>().graded_pairs), std::vector<GradedPair>);
GIVES((an<GraphDataset>().types), NodeTypes);
GIVES((an<GraphDataset>().test_non_links), std::vector<Edge>);

// framework/data/image_shape.hpp
GIVES((an<ImageShape>().height), Index);
GIVES((an<ImageShape>().width), Index);
GIVES((an<ImageShape>().channels), Index);
GIVES((an<const ImageShape&>().size()), Index);

// framework/data/records.hpp
GIVES((an<TextFormat>().separator), std::optional<char>);
GIVES((an<TextFormat>().header), std::optional<bool>);
GIVES((an<TextFormat>().decimal_comma), std::optional<bool>);
GIVES((an<TextFormat>().comments), std::optional<bool>);
GIVES((an<TextFormat>().most_cells), std::optional<Index>);
GIVES((an<TextFormat>().section), std::string);
GIVES((TextFormat::options()), std::vector<Option>);
GIVES((TextFormat::from(an<const Options&>(), an<std::string>())), TextFormat);
GIVES((TextFormat::from(an<const Options&>())), TextFormat);
GIVES((an<const TextFormat&>().advice(an<std::string_view>(), an<std::string_view>())), std::string);
GIVES((an<Record>().line), Index);
GIVES((an<Record>().cells), std::vector<std::string>);
GIVES((RecordReader(an<Path>(), an<std::string>(), an<const TextFormat&>())), RecordReader);
GIVES((an<const RecordReader&>().path()), const Path&);
GIVES((an<const RecordReader&>().width()), Index);
GIVES((an<const RecordReader&>().sample()), const std::vector<Record>&);
GIVES((an<RecordReader&>().next(an<Record&>())), bool);
GIVES((an<const RecordReader&>().commented_header()), std::vector<std::string>);
GIVES((an<const RecordReader&>().number(an<std::string_view>())), std::optional<double>);
GIVES((an<const RecordReader&>().looks_numeric(an<Index>())), bool);
GIVES((an<const RecordReader&>().description()), std::string);

// framework/data/scaler.hpp
GIVES((Scaler::Method::none), Scaler::Method);
GIVES((Scaler::Method::standard), Scaler::Method);
GIVES((Scaler::Method::shared), Scaler::Method);
GIVES((Scaler()), Scaler);
GIVES((Scaler(an<const Tensor&>(), an<std::span<const Index>>(), an<Scaler::Method>(), an<double>())), Scaler);
GIVES((an<const Scaler&>().apply(an<const Tensor&>(), an<DType>())), Tensor);
GIVES((an<const Scaler&>().centres()), Tensor);
GIVES((an<const Scaler&>().units()), Tensor);
GIVES((an<const Scaler&>().constant_columns()), std::vector<Index>);
GIVES((an<const Scaler&>().save()), Archive);
GIVES((Scaler::load(an<const Archive&>())), Scaler);

// framework/data/split.hpp
GIVES((an<Split>().train), std::vector<Index>);
GIVES((an<Split>().validation), std::vector<Index>);
GIVES((an<Split>().test), std::vector<Index>);
GIVES((horo::split_rows(an<const std::vector<Index>&>(), an<double>(), an<double>(), an<Random&>())), Split);

// framework/data/table_dataset.hpp
GIVES((an<TableEncoding>().schema), TableSchema);
GIVES((an<TableEncoding>().scaler), Scaler);
GIVES((an<TableEncoding>().classes), std::vector<std::string>);
GIVES((an<TableEncoding>().image), ImageShape);
GIVES((an<const TableEncoding&>().read(an<const Options&>(), an<Labels>(), an<const DataContext&>())), Samples);
GIVES((an<const TableEncoding&>().class_numbers(an<const Samples&>())), std::vector<Index>);
GIVES((an<const TableEncoding&>().save()), Archive);
GIVES((TableEncoding::load(an<const Archive&>())), TableEncoding);
GIVES((an<TableDataset>().encoding), TableEncoding);
GIVES((an<TableDataset>().samples), Samples);
GIVES((an<TableDataset>().split), Split);
GIVES((an<TableDataset>().test_samples), std::optional<Samples>);
GIVES((an<TableDataset>().true_distance), std::function<double (Index, Index)>);
GIVES((an<const TableDataset&>().labelled_rows(an<std::span<const Index>>())), std::pair<Tensor, std::vector<Index>>);
GIVES((horo::read_table(an<const Path&>(), an<const std::string&>(), an<unsigned long>(), an<DType>())), TableDataset);
GIVES((horo::read_table(an<const Path&>(), an<const std::string&>())), TableDataset);
GIVES((horo::table_options()), std::vector<Option>);
GIVES((horo::make_table_dataset(an<Samples>(), an<const std::vector<std::string>&>(), an<const Options&>(), an<const DataContext&>())), std::unique_ptr<TableDataset>);

// framework/data/table_file.hpp
GIVES((an<TableCells>().numbers), Tensor);
GIVES((an<TableCells>().texts), std::vector<std::vector<std::string>>);
GIVES((an<TableCells>().lines), std::vector<Index>);
GIVES((TableFile::open(an<const Path&>(), an<const TextFormat&>(), an<const std::vector<std::string>&>())), std::unique_ptr<TableFile>);
GIVES((TableFile::open(an<const Path&>(), an<const TextFormat&>())), std::unique_ptr<TableFile>);
GIVES((an<const TableFile&>().width()), Index);
GIVES((an<const TableFile&>().looks_numeric(an<Index>())), bool);
GIVES((an<const TableFile&>().repeats_values(an<Index>())), bool);
GIVES((an<const TableFile&>().row_shape()), std::vector<Index>);
GIVES((an<const TableFile&>().description()), std::string);
GIVES((an<TableFile&>().read(an<const std::vector<Index>&>(), an<const std::vector<Index>&>(), an<std::optional<Index>>())), TableCells);
GIVES((an<const TableFile&>().path()), const Path&);
GIVES((an<const TableFile&>().names()), const std::vector<std::string>&);
GIVES((an<const TableFile&>().find(an<std::string_view>())), std::optional<Index>);
GIVES((an<const TableFile&>().resolve(an<const std::string&>(), an<const std::string&>())), Index);
GIVES((an<const TableFile&>().column_title(an<Index>())), std::string);
INHERITS(TableFile, set_names);
struct OwnTableFile : TableFile {
  Index width() const override;
  bool looks_numeric(Index) const override;
  bool repeats_values(Index) const override;
  std::vector<Index> row_shape() const override;
  std::string description() const override;
  TableCells read(const std::vector<Index>&, const std::vector<Index>&, std::optional<Index>) override;
};
IS_COMPLETE(OwnTableFile);

// framework/data/table_schema.hpp
GIVES((an<Samples>().path), Path);
GIVES((an<Samples>().features), Tensor);
GIVES((an<Samples>().names), std::vector<std::string>);
GIVES((an<Samples>().labels), std::vector<std::string>);
GIVES((an<const Samples&>().name(an<Index>())), std::string);
GIVES((an<const Samples&>().all_names()), std::vector<std::string>);
GIVES((Labels::ignored), Labels);
GIVES((Labels::partial), Labels);
GIVES((Labels::optional), Labels);
GIVES((Labels::required), Labels);
GIVES((TableSchema::of_numbers(an<const std::vector<std::string>&>(), an<bool>())), TableSchema);
GIVES((TableSchema::infer(an<TableFile&>(), an<const Options&>(), an<Labels>(), an<const Log&>())), std::pair<TableSchema, Samples>);
GIVES((an<const TableSchema&>().read(an<const Path&>(), an<const TextFormat&>(), an<Labels>(), an<const Log&>())), Samples);
GIVES((an<const TableSchema&>().feature_names()), std::vector<std::string>);
GIVES((an<const TableSchema&>().names_rows()), bool);
GIVES((an<const TableSchema&>().has_categories()), bool);
GIVES((an<const TableSchema&>().write_header(an<TableWriter&>())), void);
GIVES((an<const TableSchema&>().write_row(an<TableWriter&>(), an<const Tensor&>(), an<Index>())), void);
GIVES((an<const TableSchema&>().save()), Archive);
GIVES((TableSchema::load(an<const Archive&>())), TableSchema);
GIVES((horo::read_label_file(an<const Path&>(), an<const Samples&>(), an<const Log&>())), std::vector<std::string>);

// framework/data/table_writer.hpp
GIVES((TableWriter(an<std::ostream&>(), an<char>())), TableWriter);
GIVES((TableWriter(an<std::ostream&>())), TableWriter);
GIVES((an<TableWriter&>().text(an<std::string_view>())), TableWriter&);
GIVES((an<TableWriter&>().number(an<double>())), TableWriter&);
GIVES((an<TableWriter&>().numbers(an<const Tensor&>(), an<Index>())), TableWriter&);
GIVES((an<TableWriter&>().numbered(an<std::string_view>(), an<Index>(), an<Index>())), TableWriter&);
GIVES((an<TableWriter&>().end_row()), void);

// framework/data/wordnet.hpp
GIVES((an<WordNet>().hypernyms), EdgeList);
GIVES((an<WordNet>().senses), std::unordered_map<std::string, std::vector<int>>);
GIVES((horo::read_wordnet(an<const Path&>(), an<const Path&>(), an<const std::string&>())), WordNet);

// framework/distributions/bergman.hpp
GIVES((Bergman(an<const Tensor&>(), an<const Tensor&>())), Bergman);
GIVES((Bergman(an<const Tensor&>(), an<double>())), Bergman);
GIVES((an<const Bergman&>().swapped_by(an<const Tensor&>())), Bergman);
GIVES((an<const Bergman&>().log_volume_in(an<Coordinates>(), an<const Tensor&>())), Tensor);
GIVES((an<const Bergman&>().exact_kl(an<const Distribution&>())), std::optional<Tensor>);
GIVES((an<const Bergman&>().point_at(an<const Tensor&>())), Tensor);

// framework/distributions/distribution.hpp
GIVES((an<const Distribution&>().centre()), const Tensor&);
GIVES((an<const Distribution&>().manifold()), const Manifold&);
GIVES((an<const Distribution&>().dim()), Index);
GIVES((an<const Distribution&>().batch_shape()), const Shape&);
GIVES((an<const Distribution&>().log_density(an<const Tensor&>())), Tensor);
GIVES((an<const Distribution&>().log_density_in(an<Coordinates>(), an<const Tensor&>())), Tensor);
GIVES((an<const Distribution&>().log_volume_in(an<Coordinates>(), an<const Tensor&>())), Tensor);
GIVES((an<const Distribution&>().sample(an<Random&>())), Tensor);
GIVES((an<const Distribution&>().sample(an<Index>(), an<Random&>())), Tensor);
GIVES((an<const Distribution&>().entropy()), Tensor);
GIVES((an<const Distribution&>().exact_kl(an<const Distribution&>())), std::optional<Tensor>);
GIVES((an<const Distribution&>().radial_cdf(an<const Tensor&>())), Tensor);
GIVES((an<const Distribution&>().radial_quantile(an<const Tensor&>())), Tensor);
GIVES((an<const Distribution&>().point_at(an<const Tensor&>())), Tensor);
GIVES((an<const Distribution&>().log_density_at(an<const Tensor&>())), Tensor);
GIVES((an<const Distribution&>().sample_offsets(an<const Shape&>(), an<Random&>())), Tensor);
GIVES((an<const Distribution&>().sample_offsets(an<Index>(), an<Random&>())), Tensor);
GIVES((horo::kl_divergence(an<const Distribution&>(), an<const Distribution&>())), Tensor);
GIVES((horo::log_expansion(an<const Manifold&>(), an<const Tensor&>())), Tensor);
struct OwnDistribution : Distribution {
  Tensor log_density(const Tensor&) const override;
  Tensor log_volume_in(Coordinates, const Tensor&) const override;
  Tensor entropy() const override;
  std::optional<Tensor> exact_kl(const Distribution&) const override;
  Tensor radial_cdf(const Tensor&) const override;
  Tensor radial_quantile(const Tensor&) const override;
  Tensor point_at(const Tensor&) const override;
  Tensor log_density_at(const Tensor&) const override;
  Tensor sample_offsets(const Shape&, Random&) const override;
};
IS_COMPLETE(OwnDistribution);

// framework/distributions/fitting.hpp
GIVES((an<FitSettings>().family), Family);
GIVES((FitSettings::Method::newton), FitSettings::Method);
GIVES((FitSettings::Method::gradient_flow), FitSettings::Method);
GIVES((an<FitSettings>().method), FitSettings::Method);
GIVES((an<FitSettings>().prior_shape), double);
GIVES((an<FitSettings>().prior_rate), double);
GIVES((an<FitSettings>().largest_s), std::optional<double>);
GIVES((horo::conformal_barycentre(an<const Tensor&>(), an<const Tensor&>(), an<const FitSettings&>())), Tensor);
GIVES((horo::conformal_barycentre(an<const Tensor&>())), Tensor);
GIVES((an<FittedLaw>().centre), Tensor);
GIVES((an<FittedLaw>().s), double);
GIVES((horo::fit_law(an<const Tensor&>(), an<const Tensor&>(), an<const FitSettings&>())), FittedLaw);
GIVES((horo::fit_law(an<const Tensor&>())), FittedLaw);
GIVES((MixtureFitter(an<const Tensor&>(), an<const FitSettings&>())), MixtureFitter);
GIVES((an<const MixtureFitter&>().start(an<Index>(), an<Random&>())), Mixture);
GIVES((an<const MixtureFitter&>().improve(an<Mixture&>())), double);
GIVES((an<const MixtureFitter&>().best_of(an<Index>(), an<Index>(), an<double>(), an<Random&>(), an<const std::function<void ()>&>())), Mixture);
GIVES((an<const MixtureFitter&>().best_of(an<Index>(), an<Index>(), an<double>(), an<Random&>())), Mixture);
GIVES((an<const MixtureFitter&>().objective(an<const Mixture&>())), double);
GIVES((an<const MixtureFitter&>().bic(an<const Mixture&>())), double);

// framework/distributions/mixture.hpp
GIVES((Family::moebius), Family);
GIVES((Family::bergman), Family);
GIVES((horo::isotropic_law(an<const Tensor&>(), an<const Tensor&>(), an<Family>())), std::unique_ptr<Distribution>);
GIVES((horo::isotropic_law(an<const Tensor&>(), an<const Tensor&>())), std::unique_ptr<Distribution>);
GIVES((horo::least_concentration(an<const Manifold&>(), an<Index>(), an<Family>())), double);
GIVES((horo::least_concentration(an<const Manifold&>(), an<Index>())), double);
GIVES((horo::concentration_for(an<const Tensor&>(), an<const Manifold&>(), an<Index>())), Tensor);
GIVES((an<Mixture>().log_weights), Tensor);
GIVES((an<Mixture>().centres), Tensor);
GIVES((an<Mixture>().s), Tensor);
GIVES((an<Mixture>().family), Family);
GIVES((an<const Mixture&>().size()), Index);
GIVES((an<const Mixture&>().components()), std::unique_ptr<Distribution>);
GIVES((an<const Mixture&>().log_density(an<const Tensor&>())), Tensor);
GIVES((an<const Mixture&>().memberships(an<const Tensor&>())), Tensor);
GIVES((an<const Mixture&>().sample(an<Index>(), an<Random&>(), an<std::vector<Index>*>())), Tensor);
GIVES((an<const Mixture&>().sample(an<Index>(), an<Random&>())), Tensor);

// framework/distributions/moebius.hpp
GIVES((an<const CoshLaw&>().s()), const Tensor&);
GIVES((an<const CoshLaw&>().log_density(an<const Tensor&>())), Tensor);
GIVES((an<const CoshLaw&>().entropy()), Tensor);
GIVES((an<const CoshLaw&>().radial_cdf(an<const Tensor&>())), Tensor);
GIVES((an<const CoshLaw&>().radial_quantile(an<const Tensor&>())), Tensor);
GIVES((an<const CoshLaw&>().log_density_at(an<const Tensor&>())), Tensor);
GIVES((an<const CoshLaw&>().sample_offsets(an<const Shape&>(), an<Random&>())), Tensor);
GIVES((an<const CoshLaw&>().offsets_from(an<const Tensor&>(), an<const Tensor&>())), Tensor);
INHERITS(CoshLaw, energy_to);
INHERITS(CoshLaw, kl_given);
INHERITS(CoshLaw, alpha);
INHERITS(CoshLaw, beta);
GIVES((Moebius(an<const Tensor&>(), an<const Tensor&>())), Moebius);
GIVES((Moebius(an<const Tensor&>(), an<double>())), Moebius);
GIVES((an<const Moebius&>().pushed_by(an<const Isometry&>())), Moebius);
GIVES((an<const Moebius&>().exact_kl(an<const Distribution&>())), std::optional<Tensor>);
struct OwnCoshLaw : CoshLaw {
  Tensor energy_to(const Tensor&) const override;
};

// framework/distributions/normal.hpp
GIVES((Normal(an<Tensor>(), an<Tensor>())), Normal);
GIVES((an<const Normal&>().deviation()), const Tensor&);
GIVES((an<const Normal&>().pushed_by(an<const Isometry&>())), Normal);
GIVES((an<const Normal&>().entropy()), Tensor);
GIVES((an<const Normal&>().exact_kl(an<const Distribution&>())), std::optional<Tensor>);
GIVES((an<const Normal&>().radial_cdf(an<const Tensor&>())), Tensor);
GIVES((an<const Normal&>().radial_quantile(an<const Tensor&>())), Tensor);
GIVES((an<const Normal&>().log_density_at(an<const Tensor&>())), Tensor);
GIVES((an<const Normal&>().sample_offsets(an<const Shape&>(), an<Random&>())), Tensor);

// framework/geometry/bergman_ball.hpp
GIVES((horo::bergman_swap(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::bergman_distance(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::bergman_separation(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::require_bergman_ball(an<std::string_view>(), an<const Manifold&>(), an<Index>())), void);

// framework/geometry/health.hpp
GIVES((an<Health>().clamped_points), std::atomic<Index>);
GIVES((an<Health>().largest_radius), std::atomic<double>);
GIVES((an<Health>().curvature_hit_bound), std::atomic<bool>);
GIVES((an<Health&>().note_radius(an<double>())), void);
GIVES((an<Health&>().note_gap(an<double>(), an<double>())), void);
GIVES((an<const Health&>().gap_to_beat(an<double>())), double);

// framework/geometry/isometry.hpp
GIVES((Isometry(an<Tensor>(), an<Tensor>())), Isometry);
GIVES((Isometry(an<const Tensor&>())), Isometry);
GIVES((Isometry::random(an<const Manifold&>(), an<Index>(), an<double>(), an<Random&>(), an<DType>())), Isometry);
GIVES((an<const Isometry&>().operator()(an<const Tensor&>())), Tensor);
GIVES((an<const Isometry&>().operator*(an<const Isometry&>())), Isometry);
GIVES((an<const Isometry&>().inverse()), Isometry);
GIVES((an<const Isometry&>().shift()), const Tensor&);
GIVES((an<const Isometry&>().rotation()), const Tensor&);
GIVES((horo::manifold_of(an<std::string_view>(), an<const Tensor&>())), const Manifold&);

// framework/geometry/limits.hpp
GIVES((horo::limits::smallest_gap(an<DType>())), double);
GIVES((horo::limits::scaled_radius(an<double>())), double);
GIVES((horo::limits::gap_at(an<double>())), double);

// framework/geometry/manifold.hpp
GIVES((Coordinates::ball), Coordinates);
GIVES((Coordinates::hyperboloid), Coordinates);
GIVES((Coordinates::klein), Coordinates);
GIVES((Curvature::fixed), Curvature);
GIVES((Curvature::learned), Curvature);
GIVES((an<const Manifold&>().name()), std::string_view);
GIVES((an<const Manifold&>().description()), std::string);
GIVES((an<const Manifold&>().curvature()), const Tensor&);
GIVES((an<const Manifold&>().c()), double);
GIVES((an<const Manifold&>().is_flat()), bool);
GIVES((an<const Manifold&>().health()), Health&);
GIVES((an<const Manifold&>().with_c(an<double>(), an<Curvature>())), ManifoldPtr);
GIVES((an<const Manifold&>().with_c(an<double>())), ManifoldPtr);
GIVES((an<const Manifold&>().from_tangent(an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().to_tangent(an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().exp0(an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().log0(an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().exp(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().log(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().transport(an<const Tensor&>(), an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().geodesic(an<const Tensor&>(), an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().distance(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().squared_distance(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().pairwise_distance(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().pairwise_squared_distance(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().radius(an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().add(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().add_to_tangent(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().scalar_mul(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().matvec(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().gyration(an<const Tensor&>(), an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().midpoint(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().hyperplane_distance(an<const Tensor&>(), an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().hyperplane_logits(an<const Tensor&>(), an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().to_frame(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().from_frame(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().inner(an<const Tensor&>(), an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().frame_gradient(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().riemannian_gradient(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().to(an<Coordinates>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().from(an<Coordinates>(), an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().to_spatial(an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().from_spatial(an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().ambient(an<const Tensor&>())), Tensor);
GIVES((an<const Manifold&>().from_ambient(an<const Tensor&>())), Tensor);
INHERITS(Manifold, weighted_midpoint);
INHERITS(Manifold, points);
INHERITS(Manifold, vectors);
INHERITS(Manifold, require_hyperplanes);
INHERITS(Manifold, marked);
GIVES((horo::same_space(an<const Manifold&>(), an<const Manifold&>())), bool);
GIVES((horo::euclidean()), ManifoldPtr);
GIVES((horo::poincare(an<double>(), an<Curvature>())), ManifoldPtr);
GIVES((horo::poincare()), ManifoldPtr);
GIVES((horo::lorentz(an<double>(), an<Curvature>())), ManifoldPtr);
GIVES((horo::lorentz()), ManifoldPtr);
GIVES((horo::make_manifold(an<std::string_view>(), an<double>(), an<Curvature>())), ManifoldPtr);
GIVES((horo::make_manifold(an<std::string_view>())), ManifoldPtr);
struct OwnManifold : Manifold {
  std::string_view name() const override;
  std::string description() const override;
  Tensor from_tangent(const Tensor&) const override;
  Tensor to_tangent(const Tensor&) const override;
  Tensor exp0(const Tensor&) const override;
  Tensor log0(const Tensor&) const override;
  Tensor exp(const Tensor&, const Tensor&) const override;
  Tensor log(const Tensor&, const Tensor&) const override;
  Tensor transport(const Tensor&, const Tensor&, const Tensor&) const override;
  Tensor geodesic(const Tensor&, const Tensor&, const Tensor&) const override;
  Tensor distance(const Tensor&, const Tensor&) const override;
  Tensor squared_distance(const Tensor&, const Tensor&) const override;
  Tensor pairwise_distance(const Tensor&, const Tensor&) const override;
  Tensor pairwise_squared_distance(const Tensor&, const Tensor&) const override;
  Tensor add(const Tensor&, const Tensor&) const override;
  Tensor add_to_tangent(const Tensor&, const Tensor&) const override;
  Tensor scalar_mul(const Tensor&, const Tensor&) const override;
  Tensor gyration(const Tensor&, const Tensor&, const Tensor&) const override;
  Tensor hyperplane_logits(const Tensor&, const Tensor&, const Tensor&) const override;
  Tensor to_frame(const Tensor&, const Tensor&) const override;
  Tensor from_frame(const Tensor&, const Tensor&) const override;
  Tensor to(Coordinates, const Tensor&) const override;
  Tensor from(Coordinates, const Tensor&) const override;
  Tensor to_spatial(const Tensor&) const override;
  Tensor from_spatial(const Tensor&) const override;
  Tensor ambient(const Tensor&) const override;
  Tensor from_ambient(const Tensor&) const override;
  Tensor weighted_midpoint(const Tensor&, const Tensor&) const override;
};
IS_COMPLETE(OwnManifold);

// framework/geometry/manifold_laws.hpp
GIVES((an<LawTrial>().dtype), DType);
GIVES((an<LawTrial>().dim), Index);
GIVES((an<LawTrial>().radius), double);
GIVES((an<LawTrial>().tolerance), double);
GIVES((an<LawTrial>().seed), unsigned long);
GIVES((horo::broken_laws(an<const Manifold&>(), an<const LawTrial&>())), std::vector<std::string>);
GIVES((horo::random_points(an<const Manifold&>(), an<Index>(), an<Index>(), an<double>(), an<Random&>(), an<DType>())), Tensor);

// framework/geometry/point_table.hpp
GIVES((horo::to_ball_form(an<const Manifold&>(), an<const Tensor&>())), Tensor);
GIVES((horo::from_ball_form(an<const Manifold&>(), an<const Tensor&>())), Tensor);
GIVES((PointTable::padding), const Index);
GIVES((PointTable(an<const Tensor&>())), PointTable);
GIVES((an<const PointTable&>().size()), Index);
GIVES((an<const PointTable&>().dim()), Index);
GIVES((an<const PointTable&>().stride()), Index);
GIVES((an<const PointTable&>().c()), double);
GIVES((an<const PointTable&>().manifold()), const Manifold&);
GIVES((an<const PointTable&>().row(an<Index>())), double*);
GIVES((an<const PointTable&>().gap(an<Index>())), double);
GIVES((an<const PointTable&>().coordinates(an<std::span<const Index>>())), Tensor);
GIVES((an<const PointTable&>().set(an<Index>(), an<const double*>())), void);
GIVES((an<const PointTable&>().squared_offset(an<Index>(), an<Index>())), double);
GIVES((an<const PointTable&>().distance(an<Index>(), an<Index>())), double);
GIVES((an<const PointTable&>().radius(an<Index>())), double);
GIVES((an<const PointTable&>().norm(an<Index>())), double);
GIVES((an<const PointTable&>().write_to(an<const Tensor&>(), an<Index>())), void);
GIVES((an<const PointTable&>().write_to(an<const Tensor&>())), void);

// framework/geometry/trigonometry.hpp
GIVES((horo::curved_sinh(an<const Tensor&>(), an<const Manifold&>())), Tensor);
GIVES((horo::curved_cosh(an<const Tensor&>(), an<const Manifold&>())), Tensor);

// framework/graph/adjacency.hpp
GIVES((an<Edge>().from), int);
GIVES((an<Edge>().to), int);
GIVES((an<const Edge&>().operator<=>(an<const Edge&>())), std::strong_ordering);
GIVES((Adjacency()), Adjacency);
GIVES((Adjacency(an<Index>(), an<std::span<const Edge>>())), Adjacency);
GIVES((Adjacency::undirected(an<Index>(), an<std::vector<Edge>>())), Adjacency);
GIVES((an<const Adjacency&>().nodes()), Index);
GIVES((an<const Adjacency&>().size()), Index);
GIVES((an<const Adjacency&>().operator[](an<Index>())), std::span<const int>);
GIVES((an<const Adjacency&>().degree(an<Index>())), Index);
GIVES((an<const Adjacency&>().contains(an<Edge>())), bool);
GIVES((an<const Adjacency&>().edges()), std::vector<Edge>);
GIVES((an<const Adjacency&>().reversed()), Adjacency);
GIVES((an<const Adjacency&>().with(an<const Adjacency&>())), Adjacency);
GIVES((an<const Adjacency&>().strangers(an<Index>())), Index);
GIVES((an<const Adjacency&>().stranger(an<int>(), an<Index>())), int);
GIVES((Search(an<Index>())), Search);
GIVES((an<Search&>().spread(an<const Adjacency&>(), an<std::span<const int>>())), void);
GIVES((an<Search>().order), std::vector<int>);
GIVES((an<Search>().hops), std::vector<int>);
GIVES((an<Search>().previous), std::vector<int>);
GIVES((horo::components(an<const Adjacency&>())), std::vector<std::vector<int>>);

// framework/graph/graph.hpp
GIVES((an<GraphKind>().is_hierarchy), bool);
GIVES((an<GraphKind>().closed), bool);
GIVES((an<GraphKind>().directed), bool);
GIVES((an<GraphKind>().reversed), bool);
GIVES((an<Graph>().kind), GraphKind);
GIVES((an<Graph>().names), NodeNames);
GIVES((an<Graph>().pairs), Adjacency);
GIVES((an<Graph>().parents), Adjacency);
GIVES((Graph::from(an<EdgeList>(), an<const GraphKind&>(), an<const Log&>())), Graph);
GIVES((an<const Graph&>().nodes()), Index);
GIVES((an<const Graph&>().links()), std::vector<Edge>);
GIVES((an<const Graph&>().as_pairs(an<std::vector<Edge>>())), Adjacency);
GIVES((an<const Graph&>().neighbours()), Adjacency);
GIVES((an<const Graph&>().description()), std::string);
GIVES((an<const Graph&>().save()), Archive);
GIVES((Graph::load(an<const Archive&>())), Graph);

// framework/graph/node_names.hpp
GIVES((NodeNames()), NodeNames);
GIVES((NodeNames(an<const std::vector<std::string>&>())), NodeNames);
GIVES((an<NodeNames&>().add(an<const std::string&>())), int);
GIVES((an<const NodeNames&>().find(an<const std::string&>())), int);
GIVES((an<const NodeNames&>().size()), Index);
GIVES((an<const NodeNames&>().operator[](an<Index>())), const std::string&);
GIVES((an<const NodeNames&>().all()), const std::vector<std::string>&);

// framework/graph/node_types.hpp
GIVES((an<NodeTypes::Relation>()), std::pair<int, int>);
GIVES((NodeTypes()), NodeTypes);
GIVES((NodeTypes(an<const std::vector<std::string>&>())), NodeTypes);
GIVES((an<const NodeTypes&>().size()), Index);
GIVES((an<const NodeTypes&>().names()), const std::vector<std::string>&);
GIVES((an<const NodeTypes&>().of(an<Index>())), int);
GIVES((an<const NodeTypes&>().members(an<Index>())), const std::vector<int>&);
GIVES((an<const NodeTypes&>().name_of_each_node()), std::vector<std::string>);
GIVES((an<const NodeTypes&>().find(an<const std::string&>(), an<const std::string&>())), int);
GIVES((an<const NodeTypes&>().relation_of(an<Edge>())), std::pair<int, int>);
GIVES((an<const NodeTypes&>().name_of(an<std::pair<int, int>>())), std::string);
GIVES((an<const NodeTypes&>().by_relation(an<const std::vector<Edge>&>())), std::map<std::pair<int, int>, std::vector<Edge>>);
GIVES((an<const NodeTypes&>().save()), Archive);
GIVES((NodeTypes::load(an<const Archive&>())), NodeTypes);

// framework/metrics/classification.hpp
GIVES((horo::classification_metrics(an<const Tensor&>(), an<std::span<const Index>>())), std::map<std::string, double>);

// framework/metrics/metrics.hpp
GIVES((horo::lower_is_better(an<const std::string&>())), bool);
GIVES((horo::prefixed(an<const std::string&>(), an<const std::map<std::string, double>&>())), std::map<std::string, double>);

// framework/ops/arithmetic.hpp
GIVES((horo::operator+(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::operator-(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::operator*(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::operator/(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::maximum(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::minimum(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::operator-(an<const Tensor&>())), Tensor);
GIVES((horo::operator+(an<const Tensor&>(), an<double>())), Tensor);
GIVES((horo::operator-(an<const Tensor&>(), an<double>())), Tensor);
GIVES((horo::operator*(an<const Tensor&>(), an<double>())), Tensor);
GIVES((horo::operator/(an<const Tensor&>(), an<double>())), Tensor);
GIVES((horo::operator+(an<double>(), an<const Tensor&>())), Tensor);
GIVES((horo::operator-(an<double>(), an<const Tensor&>())), Tensor);
GIVES((horo::operator*(an<double>(), an<const Tensor&>())), Tensor);
GIVES((horo::operator/(an<double>(), an<const Tensor&>())), Tensor);

// framework/ops/elementwise.hpp
GIVES((horo::exp(an<const Tensor&>())), Tensor);
GIVES((horo::expm1(an<const Tensor&>())), Tensor);
GIVES((horo::log(an<const Tensor&>())), Tensor);
GIVES((horo::log1p(an<const Tensor&>())), Tensor);
GIVES((horo::sqrt(an<const Tensor&>())), Tensor);
GIVES((horo::square(an<const Tensor&>())), Tensor);
GIVES((horo::pow(an<const Tensor&>(), an<double>())), Tensor);
GIVES((horo::abs(an<const Tensor&>())), Tensor);
GIVES((horo::clamp(an<const Tensor&>(), an<double>(), an<double>())), Tensor);
GIVES((horo::sin(an<const Tensor&>())), Tensor);
GIVES((horo::cos(an<const Tensor&>())), Tensor);
GIVES((horo::sinh(an<const Tensor&>())), Tensor);
GIVES((horo::cosh(an<const Tensor&>())), Tensor);
GIVES((horo::tanh(an<const Tensor&>())), Tensor);
GIVES((horo::asinh(an<const Tensor&>())), Tensor);
GIVES((horo::acosh(an<const Tensor&>())), Tensor);
GIVES((horo::atanh(an<const Tensor&>())), Tensor);
GIVES((horo::relu(an<const Tensor&>())), Tensor);
GIVES((horo::leaky_relu(an<const Tensor&>(), an<double>())), Tensor);
GIVES((horo::elu(an<const Tensor&>())), Tensor);
GIVES((horo::gelu(an<const Tensor&>())), Tensor);
GIVES((horo::silu(an<const Tensor&>())), Tensor);
GIVES((horo::sigmoid(an<const Tensor&>())), Tensor);
GIVES((horo::softplus(an<const Tensor&>())), Tensor);
GIVES((horo::cast(an<const Tensor&>(), an<DType>())), Tensor);

// framework/ops/images.hpp
GIVES((an<Window>().size), Index);
GIVES((an<Window>().stride), Index);
GIVES((an<Window>().padding), Index);
GIVES((an<const Window&>().convolved(an<Index>())), Index);
GIVES((an<const Window&>().pooled(an<Index>())), Index);
GIVES((horo::convolve(an<const Tensor&>(), an<const Tensor&>(), an<const Tensor&>(), an<Index>(), an<Index>())), Tensor);
GIVES((horo::convolve(an<const Tensor&>(), an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::max_pool(an<const Tensor&>(), an<Index>(), an<Index>())), Tensor);
GIVES((horo::mean_pool(an<const Tensor&>(), an<Index>(), an<Index>())), Tensor);

// framework/ops/losses.hpp
GIVES((horo::cross_entropy(an<const Tensor&>(), an<std::span<const Index>>(), an<double>())), Tensor);
GIVES((horo::cross_entropy(an<const Tensor&>(), an<std::span<const Index>>())), Tensor);
GIVES((horo::binary_cross_entropy(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::binary_cross_entropy_of_rows(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::mean_squared_error(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::mean_absolute_error(an<const Tensor&>(), an<const Tensor&>())), Tensor);

// framework/ops/products.hpp
GIVES((horo::matmul(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::linear(an<const Tensor&>(), an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::linear(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::dot(an<const Tensor&>(), an<const Tensor&>(), an<Axis>())), Tensor);
GIVES((horo::dot(an<const Tensor&>(), an<const Tensor&>())), Tensor);
GIVES((horo::norm(an<const Tensor&>(), an<Axis>())), Tensor);
GIVES((horo::norm(an<const Tensor&>())), Tensor);
GIVES((horo::pairwise_squares(an<const Tensor&>(), an<const Tensor&>())), Tensor);

// framework/ops/reduction.hpp
GIVES((Axis::drop), Axis);
GIVES((Axis::keep), Axis);
GIVES((horo::sum(an<const Tensor&>())), Tensor);
GIVES((horo::mean(an<const Tensor&>())), Tensor);
GIVES((horo::sum(an<const Tensor&>(), an<int>(), an<Axis>())), Tensor);
GIVES((horo::sum(an<const Tensor&>(), an<int>())), Tensor);
GIVES((horo::mean(an<const Tensor&>(), an<int>(), an<Axis>())), Tensor);
GIVES((horo::mean(an<const Tensor&>(), an<int>())), Tensor);
GIVES((horo::max(an<const Tensor&>(), an<int>(), an<Axis>())), Tensor);
GIVES((horo::max(an<const Tensor&>(), an<int>())), Tensor);
GIVES((horo::min(an<const Tensor&>(), an<int>(), an<Axis>())), Tensor);
GIVES((horo::min(an<const Tensor&>(), an<int>())), Tensor);
GIVES((horo::sum_to(an<const Tensor&>(), an<const Shape&>())), Tensor);
GIVES((horo::argmax(an<const Tensor&>(), an<int>())), std::vector<Index>);
GIVES((horo::argmax(an<const Tensor&>())), std::vector<Index>);

// framework/ops/row_formula.hpp
GIVES((Row::x), Row);
GIVES((Row::y), Row);
GIVES((Row::z), Row);
GIVES((Row::w), Row);
GIVES((an<RowDot>().left), Row);
GIVES((an<RowDot>().right), Row);
GIVES((RowLayout::max_inputs), const int);
GIVES((RowLayout::max_outputs), const int);
GIVES((an<RowLayout>().dots), ShortList<RowDot, 10>);
GIVES((an<RowLayout>().scalars), int);
GIVES((an<RowLayout>().terms), ShortList<Row, 4>);
GIVES((an<const RowLayout&>().inputs()), int);
GIVES((an<const RowLayout&>().outputs()), int);
GIVES((RowFormula::block_rows), const int);
GIVES((RowFormula::padding), const int);
GIVES((an<RowFormula::Column>()), std::array<double, 64>);
GIVES((RowFormula::Mix::none), RowFormula::Mix);
GIVES((RowFormula::Mix::constant), RowFormula::Mix);
GIVES((RowFormula::Mix::varying), RowFormula::Mix);
GIVES((RowFormula::Stage::mix), RowFormula::Stage);
GIVES((RowFormula::Stage::result), RowFormula::Stage);
GIVES((an<const RowFormula&>().evaluate(an<RowFormula::Stage>(), an<const std::array<double, 64>*>(), an<std::array<double, 64>*>(), an<int>())), void);
GIVES((an<const RowFormula&>().differentiate(an<RowFormula::Stage>(), an<const std::array<double, 64>*>(), an<std::array<double, 64>*>(), an<const std::array<double, 64>*>(), an<std::array<double, 64>*>(), an<int>())), void);
GIVES((an<RowFormula&>().layout), RowLayout);
GIVES((an<RowFormula&>().mix), RowFormula::Mix);
GIVES((horo::apply_row_formula(an<std::string_view>(), an<std::shared_ptr<const RowFormula>>(), an<std::initializer_list<Tensor>>(), an<std::initializer_list<Tensor>>())), Tensor);
struct OwnRowFormula : RowFormula {
  void evaluate(RowFormula::Stage, const std::array<double, 64>*, std::array<double, 64>*, int) const override;
  void differentiate(RowFormula::Stage, const std::array<double, 64>*, std::array<double, 64>*, const std::array<double, 64>*, std::array<double, 64>*, int) const override;
};
IS_COMPLETE(OwnRowFormula);

// framework/ops/shape.hpp
GIVES((horo::reshape(an<const Tensor&>(), an<const Shape&>())), Tensor);
GIVES((horo::as_column(an<const Tensor&>())), Tensor);
GIVES((horo::transpose(an<const Tensor&>(), an<int>(), an<int>())), Tensor);
GIVES((horo::transpose(an<const Tensor&>())), Tensor);
GIVES((horo::broadcast_to(an<const Tensor&>(), an<const Shape&>())), Tensor);
GIVES((horo::slice(an<const Tensor&>(), an<int>(), an<Index>(), an<Index>())), Tensor);
GIVES((horo::concatenate(an<const std::vector<Tensor>&>(), an<int>())), Tensor);
GIVES((horo::gather_rows(an<const Tensor&>(), an<std::span<const Index>>())), Tensor);
GIVES((horo::scatter_rows(an<const Tensor&>(), an<std::span<const Index>>(), an<const Tensor&>())), void);

// framework/ops/softmax.hpp
GIVES((horo::logsumexp(an<const Tensor&>(), an<int>(), an<Axis>())), Tensor);
GIVES((horo::logsumexp(an<const Tensor&>())), Tensor);
GIVES((horo::log_softmax(an<const Tensor&>(), an<int>())), Tensor);
GIVES((horo::log_softmax(an<const Tensor&>())), Tensor);
GIVES((horo::softmax(an<const Tensor&>(), an<int>())), Tensor);
GIVES((horo::softmax(an<const Tensor&>())), Tensor);

// framework/ops/sparse.hpp
GIVES((an<SparseMatrix::Entry>().row), Index);
GIVES((an<SparseMatrix::Entry>().column), Index);
GIVES((an<SparseMatrix::Entry>().value), double);
GIVES((SparseMatrix(an<Index>(), an<Index>(), an<std::span<const SparseMatrix::Entry>>())), SparseMatrix);
GIVES((an<const SparseMatrix&>().rows()), Index);
GIVES((an<const SparseMatrix&>().columns()), Index);
GIVES((an<const SparseMatrix&>().transposed()), SparseMatrix);
GIVES((horo::matmul(an<const SparseMatrix&>(), an<const Tensor&>())), Tensor);

// framework/tensor/dtype.hpp
GIVES((DType::float32), DType);
GIVES((DType::float64), DType);
GIVES((horo::name_of(an<DType>())), std::string_view);
GIVES((horo::size_of(an<DType>())), unsigned long);

// framework/tensor/shape.hpp
GIVES((Shape::max_rank), const int);
GIVES((Shape()), Shape);
GIVES((Shape(an<std::initializer_list<Index>>())), Shape);
GIVES((an<const Shape&>().rank()), int);
GIVES((an<const Shape&>().size()), Index);
GIVES((an<const Shape&>().size(an<int>(), an<int>())), Index);
GIVES((an<const Shape&>().operator[](an<int>())), Index);
GIVES((an<const Shape&>().axis_index(an<int>())), int);
GIVES((an<const Shape&>().with(an<int>(), an<Index>())), Shape);
GIVES((an<const Shape&>().without(an<int>())), Shape);
GIVES((an<const Shape&>().appended(an<Index>())), Shape);
GIVES((an<const Shape&>().begin()), const Index*);
GIVES((an<const Shape&>().end()), const Index*);
GIVES((an<const Shape&>().operator==(an<const Shape&>())), bool);
GIVES((horo::to_string(an<const Shape&>())), std::string);
GIVES((horo::broadcast(an<std::string_view>(), an<const Shape&>(), an<const Shape&>())), Shape);

// framework/tensor/tensor.hpp
GIVES((Tensor()), Tensor);
GIVES((Tensor(an<const Shape&>(), an<const std::vector<double>&>(), an<DType>())), Tensor);
GIVES((Tensor(an<const Shape&>(), an<const std::vector<double>&>())), Tensor);
GIVES((Tensor::empty(an<const Shape&>(), an<DType>())), Tensor);
GIVES((Tensor::full(an<const Shape&>(), an<double>(), an<DType>())), Tensor);
GIVES((Tensor::zeros(an<const Shape&>(), an<DType>())), Tensor);
GIVES((Tensor::scalar(an<double>(), an<DType>())), Tensor);
GIVES((Tensor::scalar(an<double>())), Tensor);
GIVES((Tensor::identity(an<Index>(), an<DType>())), Tensor);
GIVES((Tensor::uniform(an<const Shape&>(), an<double>(), an<double>(), an<Random&>(), an<DType>())), Tensor);
GIVES((Tensor::normal(an<const Shape&>(), an<double>(), an<Random&>(), an<DType>())), Tensor);
GIVES((an<const Tensor&>().defined()), bool);
GIVES((an<const Tensor&>().shape()), const Shape&);
GIVES((an<const Tensor&>().dtype()), DType);
GIVES((an<const Tensor&>().rank()), int);
GIVES((an<const Tensor&>().size()), Index);
GIVES((an<const Tensor&>().width()), Index);
GIVES((an<const Tensor&>().rows()), Index);
GIVES((an<const Tensor&>().bytes()), std::span<std::byte>);
GIVES((an<const Tensor&>().item()), double);
GIVES((an<const Tensor&>().at(an<Index>())), double);
GIVES((an<const Tensor&>().set(an<Index>(), an<double>())), void);
GIVES((an<const Tensor&>().to_vector()), std::vector<double>);
GIVES((an<const Tensor&>().clone()), Tensor);
GIVES((an<const Tensor&>().detach()), Tensor);
GIVES((an<const Tensor&>().view(an<const Shape&>())), Tensor);
GIVES((an<const Tensor&>().assign(an<const Tensor&>())), void);
GIVES((an<const Tensor&>().manifold()), const ManifoldPtr&);
GIVES((an<const Tensor&>().on(an<ManifoldPtr>())), Tensor);
GIVES((an<const Tensor&>().track(an<bool>())), Tensor);
GIVES((an<const Tensor&>().track()), Tensor);
GIVES((an<const Tensor&>().tracked()), bool);
GIVES((an<const Tensor&>().has_grad()), bool);
GIVES((an<const Tensor&>().grad()), Tensor);
GIVES((an<const Tensor&>().has_sparse_grad()), bool);
GIVES((an<const Tensor&>().sparse_grad()), SparseRows);
GIVES((an<const Tensor&>().clear_grad()), void);
GIVES((an<const Tensor&>().add_grad(an<Tensor>())), void);
GIVES((an<const Tensor&>().add_grad(an<SparseRows>())), void);
GIVES((an<SparseRows>().rows), std::vector<Index>);
GIVES((an<SparseRows>().values), Tensor);
GIVES((horo::require_memory(an<std::string_view>(), an<double>())), void);
GIVES((horo::require_same_dtype(an<std::string_view>(), an<const Tensor&>(), an<const Tensor&>())), void);
GIVES((horo::require_alike(an<std::string_view>(), an<const Tensor&>(), an<const Tensor&>())), void);
GIVES((horo::largest_magnitude(an<const Tensor&>())), double);

// layers/activation.hpp
GIVES((an<Activation::Function>()), std::function<Tensor (const Tensor&)>);
GIVES((Activation(an<const LayerContext&>(), an<std::function<Tensor (const Tensor&)>>())), Activation);
GIVES((an<Activation&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_activation(an<Registry&>())), void);

// layers/batch_norm.hpp
GIVES((BatchNorm(an<const LayerContext&>(), an<double>(), an<double>())), BatchNorm);
GIVES((BatchNorm(an<const LayerContext&>())), BatchNorm);
GIVES((an<BatchNorm&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::batch_norm_options()), std::vector<Option>);
GIVES((horo::register_batch_norm(an<Registry&>())), void);

// layers/branches.hpp
GIVES((Residual(an<const LayerContext&>(), an<const std::function<void (Sequential&)>&>())), Residual);
GIVES((an<Residual&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((Concatenation(an<const LayerContext&>(), an<const std::vector<std::function<void (Sequential&)>>&>())), Concatenation);
GIVES((an<Concatenation&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_branches(an<Registry&>())), void);

// layers/convolution.hpp
GIVES((Convolution(an<const LayerContext&>(), an<Index>(), an<Window>(), an<bool>())), Convolution);
GIVES((Convolution(an<const LayerContext&>(), an<Index>())), Convolution);
GIVES((an<Convolution&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<Pooling::Function>()), Tensor (*)(const Tensor&, Index, Index));
GIVES((Pooling(an<const LayerContext&>(), an<Tensor (*)(const Tensor&, Index, Index)>(), an<Index>(), an<Index>())), Pooling);
GIVES((an<Pooling&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_convolution(an<Registry&>())), void);

// layers/coupling_flow.hpp
GIVES((an<Flowed>().vectors), Tensor);
GIVES((an<Flowed>().log_stretch), Tensor);
GIVES((Coupling(an<const LayerContext&>(), an<const std::vector<double>&>(), an<const std::function<void (Sequential&)>&>())), Coupling);
GIVES((an<Coupling&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<Coupling&>().push(an<const Tensor&>(), an<const Pass&>())), Flowed);
GIVES((an<Coupling&>().pull(an<const Tensor&>(), an<const Pass&>())), Flowed);
GIVES((CouplingFlow(an<const LayerContext&>(), an<Index>(), an<const std::function<void (Sequential&)>&>())), CouplingFlow);
GIVES((an<CouplingFlow&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<CouplingFlow&>().pull(an<const Tensor&>(), an<const Pass&>())), Flowed);

// layers/dropout.hpp
GIVES((Dropout(an<const LayerContext&>(), an<double>())), Dropout);
GIVES((an<Dropout&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_dropout(an<Registry&>())), void);

// layers/embedding_table.hpp
GIVES((EmbeddingTable(an<const LayerContext&>(), an<Index>(), an<Index>(), an<double>())), EmbeddingTable);
GIVES((EmbeddingTable(an<const LayerContext&>(), an<Index>(), an<Index>())), EmbeddingTable);
GIVES((an<EmbeddingTable&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<const EmbeddingTable&>().takes_item_numbers()), bool);
GIVES((an<const EmbeddingTable&>().lookup(an<std::span<const Index>>())), Tensor);
GIVES((an<const EmbeddingTable&>().points()), const Tensor&);
GIVES((horo::register_embedding_table(an<Registry&>())), void);

// layers/feature_clip.hpp
GIVES((FeatureClip(an<const LayerContext&>(), an<double>())), FeatureClip);
GIVES((an<FeatureClip&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_feature_clip(an<Registry&>())), void);

// layers/graph_convolution.hpp
GIVES((Aggregation(an<const LayerContext&>())), Aggregation);
GIVES((an<Aggregation&>().on_vectors(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((GraphConvolution(an<const LayerContext&>(), an<Index>(), an<const std::function<void (Sequential&)>&>(), an<bool>())), GraphConvolution);
GIVES((GraphConvolution(an<const LayerContext&>(), an<Index>())), GraphConvolution);
GIVES((an<GraphConvolution&>().on_vectors(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_graph_convolution(an<Registry&>())), void);

// layers/gyro_batch_norm.hpp
GIVES((GyroBatchNorm(an<const LayerContext&>(), an<double>(), an<double>())), GyroBatchNorm);
GIVES((GyroBatchNorm(an<const LayerContext&>())), GyroBatchNorm);
GIVES((an<GyroBatchNorm&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_gyro_batch_norm(an<Registry&>())), void);

// layers/gyroplanes.hpp
GIVES((Gyroplanes(an<const LayerContext&>(), an<Index>())), Gyroplanes);
GIVES((an<Gyroplanes&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<const Gyroplanes&>().gives_scores()), bool);
GIVES((FullyConnected(an<const LayerContext&>(), an<Index>())), FullyConnected);
GIVES((an<FullyConnected&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_gyroplanes(an<Registry&>())), void);

// layers/layer.hpp
GIVES((an<Space>().dim), Index);
GIVES((an<Space>().manifold), ManifoldPtr);
GIVES((an<Space>().image), ImageShape);
GIVES((Space::of(an<const ImageShape&>())), Space);
GIVES((an<const Space&>().to_vectors(an<const Tensor&>())), Tensor);
GIVES((an<const Space&>().from_vectors(an<const Tensor&>())), Tensor);
GIVES((an<const Space&>().description()), std::string);
GIVES((Start::short_rows), Start);
GIVES((Start::fan_in), Start);
GIVES((an<LayerContext>().input), Space);
GIVES((an<LayerContext>().manifold), ManifoldPtr);
GIVES((an<LayerContext>().dtype), DType);
GIVES((an<LayerContext>().random), Random*);
GIVES((an<LayerContext>().registry), const Registry*);
GIVES((an<LayerContext>().default_dim), Index);
GIVES((an<LayerContext>().classes), Index);
GIVES((an<LayerContext>().where), std::string);
GIVES((an<LayerContext>().start), Start);
GIVES((an<LayerContext>().on_graph), bool);
GIVES((an<const LayerContext&>().taking(an<Space>())), LayerContext);
GIVES((an<Pass>().random), Random*);
GIVES((an<Pass>().neighbours), const SparseMatrix*);
GIVES((an<Pass>().first_row), Index);
GIVES((an<Pass>().common), Random*);
GIVES((an<const Pass&>().training()), bool);
GIVES((an<const Pass&>().batch_seed()), unsigned long);
GIVES((an<Layer&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<const Layer&>().gives_scores()), bool);
GIVES((an<const Layer&>().takes_item_numbers()), bool);
GIVES((an<const Layer&>().input()), const Space&);
GIVES((an<const Layer&>().output()), const Space&);
GIVES((an<const Layer&>().parameters(an<const std::string&>())), std::vector<Parameter>);
GIVES((an<const Layer&>().parameters()), std::vector<Parameter>);
GIVES((an<const Layer&>().save()), Archive);
GIVES((an<const Layer&>().load(an<const Archive&>())), void);
INHERITS(Layer, takes_vectors);
INHERITS(Layer, takes_points);
INHERITS(Layer, takes_images);
INHERITS(Layer, gives);
INHERITS(Layer, add_parameter);
INHERITS(Layer, add_curvature);
INHERITS(Layer, add_buffer);
INHERITS(Layer, add_child);
GIVES((an<TangentLayer&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<TangentLayer&>().on_vectors(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((LayerKind::name), const char*const);
GIVES((an<LayerKind::Factory>()), std::function<std::unique_ptr<Layer> (const Options&, const LayerContext&)>);
GIVES((horo::dim_option(an<std::string>())), Option);
GIVES((horo::dim_option()), Option);
GIVES((horo::dim_or(an<const Options&>(), an<Index>())), Index);
GIVES((horo::starting_weights(an<Index>(), an<const LayerContext&>())), Tensor);
GIVES((horo::starting_bias(an<Index>(), an<const LayerContext&>())), Tensor);
struct OwnLayer : Layer {
  Tensor forward(const Tensor&, const Pass&) override;
  bool gives_scores() const override;
  bool takes_item_numbers() const override;
};
IS_COMPLETE(OwnLayer);
struct OwnTangentLayer : TangentLayer {
  Tensor on_vectors(const Tensor&, const Pass&) override;
};
IS_COMPLETE(OwnTangentLayer);

// layers/layer_check.hpp
GIVES((an<LayerCheck::Finding>().setting), std::string);
GIVES((an<LayerCheck::Finding>().check), std::string);
GIVES((an<LayerCheck::Finding>().passed), bool);
GIVES((an<LayerCheck::Finding>().detail), std::string);
GIVES((an<LayerCheck>().findings), std::vector<LayerCheck::Finding>);
GIVES((an<LayerCheck>().refused_geometries), std::vector<std::string>);
GIVES((an<const LayerCheck&>().passed()), bool);
GIVES((an<const LayerCheck&>().failures()), std::string);
GIVES((horo::check_layer(an<const std::function<std::unique_ptr<Layer> (const LayerContext&)>&>(), an<Index>())), LayerCheck);
GIVES((horo::check_layer(an<const std::function<std::unique_ptr<Layer> (const LayerContext&)>&>())), LayerCheck);
GIVES((horo::check_layer(an<const Registry&>(), an<const std::string&>(), an<Index>())), LayerCheck);
GIVES((horo::check_layer(an<const Registry&>(), an<const std::string&>())), LayerCheck);
GIVES((horo::check_layer(an<const Registry&>(), an<const Options&>(), an<Index>())), LayerCheck);
GIVES((horo::check_layer(an<const Registry&>(), an<const Options&>())), LayerCheck);

// layers/layers.hpp
GIVES((horo::register_layers(an<Registry&>())), void);

// layers/linear.hpp
GIVES((Linear(an<const LayerContext&>(), an<Index>(), an<bool>())), Linear);
GIVES((Linear(an<const LayerContext&>(), an<Index>())), Linear);
GIVES((an<Linear&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<const Linear&>().gives_scores()), bool);
GIVES((horo::register_linear(an<Registry&>())), void);

// layers/logistic_regression.hpp
GIVES((LogisticRegression(an<const LayerContext&>(), an<Index>())), LogisticRegression);
GIVES((an<LogisticRegression&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<const LogisticRegression&>().gives_scores()), bool);
GIVES((horo::register_logistic_regression(an<Registry&>())), void);

// layers/lorentz_linear.hpp
GIVES((LorentzLinear(an<const LayerContext&>(), an<Index>(), an<const std::function<void (Sequential&)>&>())), LorentzLinear);
GIVES((LorentzLinear(an<const LayerContext&>(), an<Index>())), LorentzLinear);
GIVES((an<LorentzLinear&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_lorentz_linear(an<Registry&>())), void);

// layers/maps.hpp
GIVES((ExpMap(an<const LayerContext&>())), ExpMap);
GIVES((an<ExpMap&>().on_vectors(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((LogMap(an<const LayerContext&>())), LogMap);
GIVES((an<LogMap&>().on_vectors(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((ChangeCurvature(an<const LayerContext&>(), an<double>(), an<Curvature>())), ChangeCurvature);
GIVES((ChangeCurvature(an<const LayerContext&>(), an<double>())), ChangeCurvature);
GIVES((an<ChangeCurvature&>().on_vectors(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_maps(an<Registry&>())), void);

// layers/mobius_linear.hpp
GIVES((GyroBias(an<const LayerContext&>())), GyroBias);
GIVES((an<GyroBias&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((MobiusLinear(an<const LayerContext&>(), an<Index>(), an<bool>())), MobiusLinear);
GIVES((MobiusLinear(an<const LayerContext&>(), an<Index>())), MobiusLinear);
GIVES((an<MobiusLinear&>().on_vectors(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_mobius_linear(an<Registry&>())), void);

// layers/sequential.hpp
GIVES((Sequential(an<const LayerContext&>())), Sequential);
GIVES((Sequential(an<const LayerContext&>(), an<const std::vector<Options>&>())), Sequential);
GIVES((an<Sequential&>().add(an<const Options&>())), Sequential&);
GIVES((an<Sequential&>().forward(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<Sequential&>().forward_through(an<Index>(), an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((an<const Sequential&>().gives_scores()), bool);
GIVES((an<const Sequential&>().size()), Index);
GIVES((horo::layers_at(an<const Options&>(), an<std::string_view>())), std::function<void (Sequential&)>);
GIVES((horo::layers_on_vectors(an<const LayerContext&>(), an<Index>(), an<const std::function<void (Sequential&)>&>())), std::unique_ptr<Sequential>);
GIVES((horo::layers_option(an<std::string>())), Option);
GIVES((horo::register_sequential(an<Registry&>())), void);

// layers/tangent.hpp
GIVES((Tangent(an<const LayerContext&>(), an<const std::function<void (Sequential&)>&>())), Tangent);
GIVES((an<Tangent&>().on_vectors(an<const Tensor&>(), an<const Pass&>())), Tensor);
GIVES((horo::register_tangent(an<Registry&>())), void);

// models/classifier/class_loss.hpp
GIVES((LossKind::name), const char*const);
GIVES((an<LossKind::Factory>()), std::function<std::function<Tensor (const Tensor&, std::span<const Index>)> (const Options&)>);
GIVES((horo::register_class_losses(an<Registry&>())), void);

// models/epoch.hpp
GIVES((an<Training>().optimizer), std::unique_ptr<Optimizer>);
GIVES((an<Training>().schedule), std::function<double (double)>);
GIVES((an<Training>().batch_size), Index);
GIVES((an<Training>().random), Random);
GIVES((an<Training>().epochs_done), Index);
GIVES((an<Training>().steps_done), Index);
GIVES((an<Training>().examples_done), Index);
GIVES((an<Training>().first_loss), double);
GIVES((an<Training>().lock_free), bool);
GIVES((an<Training>().sharing), std::unique_ptr<Sharing>);
GIVES((an<const Training&>().save()), Archive);
GIVES((an<Training&>().load(an<const Archive&>())), void);
GIVES((Epoch(an<Training&>(), an<std::function<void (double)>>())), Epoch);
GIVES((an<Epoch::BatchLoss>()), std::function<Tensor (std::span<const Index>, const Pass&)>);
GIVES((an<Epoch&>().train_on_batches(an<Index>(), an<const std::function<Tensor (std::span<const Index>, const Pass&)>&>(), an<double>())), void);
GIVES((an<Epoch&>().train_on_batches(an<Index>(), an<const std::function<Tensor (std::span<const Index>, const Pass&)>&>())), void);
GIVES((an<Epoch::ShareLoss>()), std::function<Tensor (Index, Index, const Pass&)>);
GIVES((Epoch::Loss::mean), Epoch::Loss);
GIVES((Epoch::Loss::sum), Epoch::Loss);
GIVES((an<const Epoch&>().schedule_factor(an<double>())), double);
GIVES((an<Epoch&>().take_step(an<Index>(), an<Epoch::Loss>(), an<const std::function<Tensor (Index, Index, const Pass&)>&>(), an<double>())), double);
GIVES((an<Epoch&>().report(an<Index>(), an<double>(), an<double>())), void);
GIVES((an<Epoch&>().report_steps(an<Index>(), an<double>(), an<double>())), void);
GIVES((an<const Epoch&>().training()), Training&);
GIVES((an<const Epoch&>().mean_loss()), double);

// models/model.hpp
GIVES((an<ModelContext>().registry), const Registry*);
GIVES((an<ModelContext>().manifold), ManifoldPtr);
GIVES((an<ModelContext>().data), DataContext);
GIVES((an<const ModelContext&>().needing_labels()), ModelContext);
GIVES((an<Model&>().prepare(an<const Options&>())), const Dataset&);
GIVES((an<const Model&>().save_setup()), Archive);
GIVES((an<Model&>().load_setup(an<const Archive&>())), void);
GIVES((an<const Model&>().parameters()), std::vector<Parameter>);
GIVES((an<const Model&>().parameter_count()), Index);
GIVES((an<const Model&>().save_state()), Archive);
GIVES((an<Model&>().load_state(an<const Archive&>())), void);
GIVES((an<Model&>().train(an<Epoch&>())), void);
GIVES((an<const Model&>().can_share_training()), bool);
GIVES((an<const Model&>().has_converged()), bool);
GIVES((an<Model&>().validate()), std::map<std::string, double>);
GIVES((an<const Model&>().monitored_metric()), std::string);
GIVES((an<Model&>().evaluate()), std::map<std::string, double>);
GIVES((an<const Model&>().headline_metrics()), std::vector<std::string>);
GIVES((an<Model&>().embedding()), Embedding);
GIVES((an<Model&>().pictures(an<const Embedding&>())), std::vector<Picture>);
GIVES((an<Model&>().tables()), std::map<std::string, std::string>);
GIVES((an<const Model&>().file_source()), std::string);
GIVES((an<Model&>().evaluate_on(an<const Options&>())), std::map<std::string, double>);
GIVES((an<Model&>().apply(an<const Options&>(), an<std::ostream&>())), void);
GIVES((an<Model&>().sample(an<Index>(), an<Random&>(), an<std::ostream&>())), void);
GIVES((horo::headline_among(an<const Model&>(), an<const std::map<std::string, double>&>())), std::string);
GIVES((ModelKind::name), const char*const);
GIVES((an<ModelKind::Factory>()), std::function<std::unique_ptr<Model> (const Options&, const ModelContext&)>);
GIVES((horo::register_models(an<Registry&>())), void);
struct OwnModel : Model {
  const Dataset& prepare(const Options&) override;
  Archive save_setup() const override;
  void load_setup(const Archive&) override;
  std::vector<Parameter> parameters() const override;
  Index parameter_count() const override;
  Archive save_state() const override;
  void load_state(const Archive&) override;
  void train(Epoch&) override;
  bool can_share_training() const override;
  bool has_converged() const override;
  std::map<std::string, double> validate() override;
  std::string monitored_metric() const override;
  std::map<std::string, double> evaluate() override;
  std::vector<std::string> headline_metrics() const override;
  Embedding embedding() override;
  std::vector<Picture> pictures(const Embedding&) override;
  std::map<std::string, std::string> tables() override;
  std::string file_source() const override;
  std::map<std::string, double> evaluate_on(const Options&) override;
  void apply(const Options&, std::ostream&) override;
  void sample(Index, Random&, std::ostream&) override;
};
IS_COMPLETE(OwnModel);

// models/picture.hpp
GIVES((an<Density>().draws), Tensor);
GIVES((an<Density>().log_density), std::function<Tensor (const Tensor&)>);
GIVES((an<Scatter>().points), Embedding);
GIVES((an<Scatter>().labels), std::vector<std::string>);
GIVES((an<Scatter>().edges), std::vector<Edge>);
GIVES((an<Scatter>().prominence), std::vector<double>);
GIVES((an<Scatter>().may_move), bool);
GIVES((an<Scatter>().radii), std::vector<double>);
GIVES((an<Scatter>().density), std::optional<Density>);
GIVES((an<Scatter>().is_small), bool);
GIVES((an<Series>().name), std::string);
GIVES((an<Series>().x), std::vector<double>);
GIVES((an<Series>().y), std::vector<double>);
GIVES((an<Series>().low), std::vector<double>);
GIVES((an<Series>().high), std::vector<double>);
GIVES((an<Chart>().x_title), std::string);
GIVES((an<Chart>().y_title), std::string);
GIVES((an<Chart>().series), std::vector<Series>);
GIVES((an<Chart>().marks_each_x), bool);
GIVES((an<Gallery>().shades), Tensor);
GIVES((an<Gallery>().image), ImageShape);
GIVES((an<Gallery>().columns), Index);
GIVES((an<Gallery>().places), std::vector<double>);
GIVES((an<Gallery>().in_disk), bool);
GIVES((an<Picture>().name), std::string);
GIVES((an<Picture>().title), std::string);
GIVES((an<Picture>().caption), std::string);
GIVES((an<Picture>().content), std::variant<Scatter, Chart, Gallery, std::vector<std::vector<std::string>>>);

// models/sharing.hpp
GIVES((an<const Sharing&>().part()), Index);
GIVES((an<const Sharing&>().parts()), Index);
GIVES((an<Sharing&>().total(an<double>())), double);
GIVES((an<Sharing&>().sum_gradients()), void);
GIVES((an<Sharing&>().exchange(an<const SparseRows&>())), std::vector<SparseRows>);
GIVES((horo::share_of(an<Index>(), an<const Sharing*>())), std::pair<Index, Index>);
struct OwnSharing : Sharing {
  Index part() const override;
  Index parts() const override;
  double total(double) override;
  void sum_gradients() override;
  std::vector<SparseRows> exchange(const SparseRows&) override;
};
IS_COMPLETE(OwnSharing);

// optim/adam.hpp
GIVES((an<AdamSettings>().beta1), double);
GIVES((an<AdamSettings>().beta2), double);
GIVES((an<AdamSettings>().eps), double);
GIVES((an<AdamSettings>().amsgrad), bool);
GIVES((an<AdamSettings>().rate_per_axis), bool);
GIVES((Adam(an<std::vector<Parameter>>(), an<const OptimizerSettings&>(), an<const AdamSettings&>())), Adam);
GIVES((Adam(an<std::vector<Parameter>>(), an<const OptimizerSettings&>())), Adam);
GIVES((horo::register_adam(an<Registry&>())), void);

// optim/optimizer.hpp
GIVES((an<OptimizerSettings>().lr), double);
GIVES((an<OptimizerSettings>().weight_decay), double);
GIVES((an<OptimizerSettings>().decoupled_decay), bool);
GIVES((an<OptimizerSettings>().clip), double);
GIVES((an<OptimizerSettings>().curvature_lr), double);
GIVES((OptimizerSettings::options(an<const std::string&>())), std::vector<Option>);
GIVES((OptimizerSettings::from(an<const Options&>())), OptimizerSettings);
GIVES((an<Optimizer&>().step(an<double>())), void);
GIVES((an<Optimizer&>().step()), void);
GIVES((an<const Optimizer&>().settings()), const OptimizerSettings&);
GIVES((an<const Optimizer&>().is_plain_descent()), bool);
GIVES((an<const Optimizer&>().save()), Archive);
GIVES((an<Optimizer&>().load(an<const Archive&>())), void);
INHERITS(Optimizer, descend);
GIVES((horo::with_curvature(an<std::vector<Parameter>>(), an<const ManifoldPtr&>())), std::vector<Parameter>);
GIVES((OptimizerKind::name), const char*const);
GIVES((an<OptimizerKind::Factory>()), std::function<std::unique_ptr<Optimizer> (const Options&, std::vector<Parameter>)>);
struct OwnOptimizer : Optimizer {
  bool is_plain_descent() const override;
  void descend(const Optimizer::Update&) const override;
};
IS_COMPLETE(OwnOptimizer);

// optim/schedule.hpp
GIVES((ScheduleKind::name), const char*const);
GIVES((an<ScheduleKind::Factory>()), std::function<std::function<double (double)> (const Options&, Index)>);
GIVES((horo::register_schedules(an<Registry&>())), void);

// optim/sgd.hpp
GIVES((Sgd(an<std::vector<Parameter>>(), an<const OptimizerSettings&>(), an<double>())), Sgd);
GIVES((Sgd(an<std::vector<Parameter>>(), an<const OptimizerSettings&>())), Sgd);
GIVES((an<const Sgd&>().is_plain_descent()), bool);
GIVES((horo::register_sgd(an<Registry&>())), void);
