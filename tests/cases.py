"""Settings to try in any lab, derived from its parameters, so that a new lab is covered unasked."""

import random

from biasvariance.errors import InputError
from biasvariance.experiment.parameters import Choice, Number
from biasvariance.experiment.slider import stops

FEW_SETS = 12  # Keeps the other extremes quick. The extremes of `sets` itself are tried in full.


def quick(lab):
    parameter = lab.settings.parameters.get("sets")
    few = {"sets": max(parameter.low, min(parameter.default, FEW_SETS))} if parameter else {}
    return lab.settings.parse(few)


def extremes(lab):
    """Yield (settings to start from, name, value): each end of each control, and each choice."""
    start = quick(lab)
    for name, parameter in lab.settings.parameters.items():
        if isinstance(parameter, Number):
            values = [parameter.low, parameter.highest(start.values)]
        else:
            values = list(parameter.choices) if isinstance(parameter, Choice) else []
        yield from ((start, name, value) for value in values if value != start.values[name])


def random_value(parameter, values, chance):
    if isinstance(parameter, Choice):
        return chance.choice(list(parameter.choices))
    if not isinstance(parameter, Number):
        return parameter.default
    highest = parameter.highest(values)
    if parameter.log:
        return chance.choice([stop for stop in stops(parameter) if stop <= highest])
    steps = chance.randint(0, int((highest - parameter.low) / parameter.step))
    return min(round(parameter.low + steps * parameter.step, 10), highest)


def random_settings(lab, seed):
    """Move every control but `sets`, twice over, so that raised ceilings get used."""
    chance, settings = random.Random(f"{lab.id} {seed}"), quick(lab)
    for name, parameter in 2 * list(lab.settings.parameters.items()):
        try:
            if name != "sets":
                settings = settings.moved(name, random_value(parameter, settings.values, chance))
        except InputError:
            continue  # Too large together with the rest.
    return settings
