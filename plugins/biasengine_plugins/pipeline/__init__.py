"""One model for text: a tagger, and the tasks that build on its tags."""

biasengine_area = "text"
