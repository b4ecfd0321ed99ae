# The command and its libraries.
