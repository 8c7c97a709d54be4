"""What answers have taught, in a form that can score other files."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from reviewapp.errors import SettingsError
from reviewapp.similarity.edit_model import EditModel


@dataclass(frozen=True)
class Learned:
    coefficients: Mapping[str, float] = field(default_factory=dict)  # by feature; they add to the no-label log odds
    edit_models: Mapping[str, EditModel] = field(default_factory=dict)  # by field

    def vector(self, names: Sequence[str]) -> np.ndarray:
        return np.array([self.coefficients.get(name, 0.0) for name in names])

    def to_parameters(self) -> dict[str, Any]:
        models = {name: model.to_parameters() for name, model in self.edit_models.items()}
        return {"svm": dict(self.coefficients), "edit_distances": models}

    @classmethod
    def from_parameters(cls, parameters: Mapping[str, Any]) -> Self:
        """From JSON data that may have been edited."""
        coefficients, models = parameters.get("svm"), parameters.get("edit_distances")
        if not isinstance(coefficients, dict) or not isinstance(models, dict):
            raise SettingsError("The saved model was not trained on tables, or its parameters are missing.")
        if not all(isinstance(each, int | float) and math.isfinite(each) for each in coefficients.values()):
            raise SettingsError("The saved model has a coefficient that is not a number.")
        return cls(coefficients, {name: EditModel.from_parameters(each) for name, each in models.items()})
