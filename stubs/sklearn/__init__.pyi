"""scikit-learn."""

from sklearn._output import config_context, set_config
