"""The command and the Python call that reproduce a result. Both spell out every setting."""

import json
import shlex

from biasvariance.experiment.settings import Settings


def command(lab: str, settings: Settings) -> str:
    words = ["biasvariance", "run", lab]
    for name, value in settings.values.items():
        flag, text = settings.parameters[name].flag, str(value)
        # On its own, a leading minus could be read as another flag, and PowerShell drops ''.
        words += [f"{flag}={text}"] if text[:1] in ("-", "") else [flag, text]
    return shlex.join(words)


def python_call(lab: str, settings: Settings) -> str:
    arguments = ", ".join(f"{name}={json.dumps(value)}" for name, value in settings.values.items())
    return f'import biasvariance\nreport = biasvariance.run("{lab}", {arguments})\nprint(report)'
