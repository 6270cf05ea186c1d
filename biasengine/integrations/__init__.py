"""biasengine inside other tools: scikit-learn and data frames."""
