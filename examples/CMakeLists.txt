# One program for each technique.
