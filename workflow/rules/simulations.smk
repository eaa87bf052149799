# Jimenez & Landgrebe (1998), sections II and III: the numbers that need no scene.


# Work out volumes and angles.
use rule job as volumes with:
    output:
        fig01="results/jimenez/fig01.csv",
        fig02="results/jimenez/fig02.csv",
        fig05="results/jimenez/fig05.csv",
    log:
        "logs/jimenez/volumes.log",
    params:
        call=call("jimenez.geometry.volumes", **config["geometry"]),


# Sample the lengths of random vectors.
use rule job as concentration with:
    output:
        fig03="results/jimenez/fig03.csv",
        fig04="results/jimenez/fig04.csv",
    log:
        "logs/jimenez/concentration.log",
    params:
        call=call("jimenez.geometry.concentration", **config["concentration"]),


# Project simulated classes on random lines.
use rule job as simulated_projections with:
    output:
        fig07="results/jimenez/fig07.csv",
        fig09="results/jimenez/fig09.csv",
    log:
        "logs/jimenez/simulated_projections.log",
    params:
        call=call("jimenez.projections.simulated_projections", **config["projections"]),


# Simulate classes whose covariances matter most.
use rule job as simulation1 with:
    output:
        fig11="results/jimenez/fig11.csv",
        fig12="results/jimenez/fig12.csv",
        fig13="results/jimenez/fig13.csv",
    log:
        "logs/jimenez/simulation1.log",
    params:
        call=call("jimenez.simulations.simulation1", **config["simulation1"]),


# Simulate classes whose means matter most.
use rule job as simulation2 with:
    output:
        fig14="results/jimenez/fig14.csv",
        fig15="results/jimenez/fig15.csv",
        fig16="results/jimenez/fig16.csv",
    log:
        "logs/jimenez/simulation2.log",
    params:
        call=call("jimenez.simulations.simulation2", **config["simulation2"]),


# Hold the ratios of Cases 1 and 2 against their bounds.
use rule job as cases with:
    output:
        "results/jimenez/cases.csv",
    log:
        "logs/jimenez/cases.log",
    params:
        call=call("jimenez.simulations.cases", **config["cases"]),
