"""The questions that people bring, each a function from a study to a frame or a sentence."""
