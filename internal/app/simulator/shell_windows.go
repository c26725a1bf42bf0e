package simulator

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// shell hands the line to cmd.exe as it stands, since cmd.exe does not follow the
// quoting that exec would apply. Its own process group keeps Ctrl-C from it.
func shell(line string) *exec.Cmd {
	command := exec.Command("cmd.exe")
	command.SysProcAttr = &syscall.SysProcAttr{
		CmdLine:       `cmd.exe /S /C "` + line + `"`,
		CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP,
	}
	return command
}

func killTree(leader *os.Process) {
	// A handle that can still be had keeps the number from naming another process.
	_ = leader.WithHandle(func(uintptr) {
		_ = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(leader.Pid)).Run()
	})
}
