from core.hosts.ssh.host import SshHost

__all__ = ["SshHost"]
