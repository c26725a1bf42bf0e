//go:build unix

package simulator

import (
	"os"
	"os/exec"
	"syscall"
)

// shell runs a line in a process group of its own, so that all it starts can be
// ended together.
func shell(line string) *exec.Cmd {
	command := exec.Command("/bin/sh", "-c", line)
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	return command
}

func killTree(leader *os.Process) {
	_ = syscall.Kill(-leader.Pid, syscall.SIGKILL) // fails only if all have gone
}
