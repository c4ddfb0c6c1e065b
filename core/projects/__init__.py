from core.projects.registry import Project, Projects

__all__ = ["Project", "Projects"]
