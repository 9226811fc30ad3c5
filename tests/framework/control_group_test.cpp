#include <horo/framework/core/control_group.hpp>

#include "support/testing.hpp"

namespace horo::testing {
namespace {

TEST_CASE("the least limit of a control group and its ancestors counts, in both versions") {
  const Scratch second;
  CHECK(!control_group_cores(second / ""));
  second.write("proc/self/cgroup", "0::/jobs/7\n");
  second.write("sys/fs/cgroup/jobs/7/cpu.max", "max 100000\n");
  CHECK(!control_group_cores(second / ""));
  second.write("sys/fs/cgroup/jobs/cpu.max", "250000 100000\n");
  second.write("sys/fs/cgroup/cpu.max", "800000 100000\n");
  second.write("sys/fs/cgroup/jobs/7/memory.max", "4096\n");
  CHECK(control_group_cores(second / "") == 3);
  CHECK(control_group_bytes(second / "") == 4096);

  const Scratch first;
  first.write("proc/self/cgroup", "5:cpuset:/other\n4:cpu,cpuacct:/docker\n");
  for (const std::string group : {"", "docker/", "other/"})
    first.write("sys/fs/cgroup/cpu/" + group + "cpu.cfs_period_us", "100000\n");
  first.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
  first.write("sys/fs/cgroup/cpu/other/cpu.cfs_quota_us", "50000\n");
  first.write("sys/fs/cgroup/cpu/docker/cpu.cfs_quota_us", "200000\n");
  CHECK(control_group_cores(first / "") == 2);
}

}  // namespace
}  // namespace horo::testing
