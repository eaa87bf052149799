# Measure how often the intervals of `assess` hold the truth.
use rule job as area_coverage with:
    output:
        "results/areas/coverage.csv",
    log:
        "logs/areas/coverage.log",
    params:
        call=call("area_coverage.coverage", counts=[150, 500], samples=1000),
