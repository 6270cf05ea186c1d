"""What the task, the biases and the learner for words share."""

biasengine_area = "words"
