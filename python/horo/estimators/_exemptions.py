def expected_failed_checks(e): return {}
