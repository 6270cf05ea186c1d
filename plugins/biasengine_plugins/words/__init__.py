"""What the task, the biases and the learner for words share."""
