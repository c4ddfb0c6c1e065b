"""The second stage: the agents, projects, roles, models, files and times that a message names are marked."""
