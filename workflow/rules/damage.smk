# The damage in the distributed cube.


# Count the cube's bytes.
use rule job as damage with:
    input:
        scene=cached("scene"),
        repaired=cached("repaired"),
    output:
        "results/{folder}/damage.csv",
    log:
        "logs/{folder}/damage.log",
    params:
        call=call("jimenez.damage.byte_counts"),
