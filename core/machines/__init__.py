from core.machines.machines import Machine, Machines

__all__ = ["Machine", "Machines"]
