package main

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// writers holds, for each way of writing files, a command that leaves some and one
// that replaces them. The commands before those two only prepare.
var writers = map[string][]string{
	"csv":        {"sample mixture.csv --seed 1 -o a.csv", "sample mixture.csv --seed 2 -o a.csv"},
	"parquet":    {"sample mixture.csv --seed 1 -o a.parquet", "sample mixture.csv --seed 2 -o a.parquet"},
	"checkpoint": {"sample mixture.csv --seed 1 --checkpoint .k -o a.npz", "sample mixture.csv -n 2000 --checkpoint .k -o a.npz"},
	"merge": {
		"sample mixture.csv --seed 1 --checkpoint .k --shards 1", "sample mixture.csv --checkpoint .k --shard 1",
		"sample mixture.csv --seed 2 -o a.csv.gz", "merge .k -o a.csv.gz",
	},
	"batch":     {"batch mixture.csv --seed 1 -o study", "batch mixture.csv -n 2000 -o study"},
	"scripts":   {"batch mixture.csv --seed 1 -o study --dry-run", "batch mixture.csv -o study --dry-run --sbatch=--array=%2"},
	"volume":    {"volume workshop.lp --seed 1 -o a.json", "volume workshop.lp --seed 2 -o a.json"},
	"integrate": {"integrate workshop.lp --of tables --seed 1 -o a.json", "integrate workshop.lp --of chairs --seed 1 -o a.json"},
	"probability": {
		"probability parts.csv --covariance parts_covariance.csv --mean parts_mean.csv --seed 1 -o a.json",
		"probability parts.csv --covariance parts_covariance.csv --mean parts_mean.csv --seed 2 -o a.json",
	},
	"reduce":   {"reduce workshop.lp -o a.lp", "reduce mixture.csv -o a.lp"},
	"ranges":   {"ranges workshop.lp -o a.csv", "ranges mixture.csv -o a.csv"},
	"minimize": {"minimize workshop.lp --of tables -o a.csv", "minimize workshop.lp --of=-tables -o a.csv"},
	"infer":    {"infer lawn.bif --seed 1 -o a.csv", "infer lawn.bif --seed 2 -o a.csv"},
	"count":    {"count petersen.col --independent-sets --seed 1 -o a.csv", "count petersen.col --colourings 3 --seed 1 -o a.csv"},
	"anneal":   {"anneal triangle.ising --runs 1 --seed 1 -o a.csv", "anneal pick_two.qubo --runs 1 --seed 1 -o a.csv"},
	"mixing":   {"mixing server.csv -o a.csv", "mixing ratings.csv -o a.csv"},
	"select":   {"select replications.csv --delta 1 --seed 1 -o a.csv", "select replications.csv --delta 1 --seed 2 -o a.csv"},
	"report":   {"sample mixture.csv --seed 1 -o a.npz", "report a.npz -o a.html", "sample mixture.csv --seed 2 -o a.npz", "report a.npz -o a.html"},
	"compare": {
		"sample mixture.csv --seed 1 -o a.npz", "sample mixture.csv --seed 2 -o b.npz",
		"compare a.npz b.npz -o c.csv --page c.html", "compare b.npz a.npz -o c.csv --page c.html",
	},
}

// Wherever a command is killed, and however little room the disk has, each file
// is the old one or the new one, and the command can then be finished.
func TestEveryWriteLeavesEarlierFilesWhole(t *testing.T) {
	for name, commands := range writers {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			start, last := copyOf(t, "../../examples"), strings.Fields(commands[len(commands)-1])
			for _, command := range commands[:len(commands)-1] {
				finish(t, start, strings.Fields(command))
			}
			whole := copyOf(t, start)
			finish(t, whole, last)
			before, after := results(t, start), results(t, whole)
			if maps.Equal(before, after) {
				t.Fatal("the last command changes nothing")
			}
			check := func(folder, accident string) {
				now := results(t, folder)
				for file, old := range before {
					if now[file] != old && now[file] != after[file] {
						t.Fatalf("%s, %s is neither the old file nor the new one", accident, file)
					}
				}
			}
			for _, blocks := range []int{0, 1, 8, 64} {
				folder := copyOf(t, start)
				run := exec.Command("sh", slices.Concat([]string{"-c", fmt.Sprintf(`ulimit -f %d && exec carom "$@"`, blocks), "sh"}, last)...)
				run.Dir = folder
				_ = run.Run()
				check(folder, fmt.Sprintf("with room for %d blocks", blocks))
			}
			// Each kill adds to the harm of those before.
			step := 0
			for ; killAtWrite(t, start, last, step); step++ {
				check(start, fmt.Sprint("after a kill at write ", step))
			}
			if step < 2 || !maps.Equal(results(t, start), after) {
				t.Errorf("after %d kills, the files are not those of an unbroken run", step)
			}
			_ = filepath.WalkDir(start, func(path string, _ fs.DirEntry, err error) error {
				if strings.HasSuffix(path, ".partial") {
					t.Errorf("%s was left behind", path)
				}
				return err
			})
		})
	}
}

func copyOf(t *testing.T, folder string) string {
	t.Helper()
	copied := t.TempDir()
	if err := os.CopyFS(copied, os.DirFS(folder)); err != nil {
		t.Fatal(err)
	}
	return copied
}

func finish(t *testing.T, folder string, args []string) {
	t.Helper()
	run := exec.Command("carom", args...)
	run.Dir = folder
	// Status 4 is select's way of asking for more replications.
	if out, err := run.CombinedOutput(); err != nil && (args[0] != "select" || run.ProcessState.ExitCode() != 4) {
		t.Fatalf("%v: %v: %s", args, err, out)
	}
}

// results returns the content of a folder's files, but for working and hidden ones.
func results(t *testing.T, folder string) map[string]string {
	t.Helper()
	// Scripts name their folder, and a summary says why the latest run failed.
	incidental := regexp.MustCompile(timeTaken.String() + "|" + regexp.QuoteMeta(filepath.Dir(folder)) + `/\d+|"the draws are those of an earlier run.*"|the draws are those of an earlier run[^,]*|,"folder":"[^"]*"`)
	files := make(map[string]string)
	err := fs.WalkDir(os.DirFS(folder), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.Contains("/"+path, "/.") || strings.Contains(path, ".ckpt") {
			return err
		}
		content, err := os.ReadFile(filepath.Join(folder, path))
		files[path] = string(incidental.ReplaceAll(content, nil))
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// killAtWrite traces a command, lets it make so many calls that change files, and
// kills it before the next. It reports whether there was one.
func killAtWrite(t *testing.T, folder string, args []string, allowed int) (killed bool) {
	t.Helper()
	// Only the thread that starts a traced process may steer it.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	run := exec.Command("carom", args...)
	run.Dir, run.SysProcAttr = folder, &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := run.Start(); errors.Is(err, fs.ErrPermission) {
		t.Skip("this system does not let processes be traced")
	} else if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = run.Process.Release() }()
	for {
		var status unix.WaitStatus
		thread, err := unix.Wait4(-run.Process.Pid, &status, unix.WALL, nil)
		if errors.Is(err, unix.ECHILD) {
			return killed
		} else if err != nil || !status.Stopped() {
			continue
		}
		passed := 0
		switch signal := status.StopSignal(); signal {
		case unix.SIGTRAP:
			_ = unix.PtraceSetOptions(thread, unix.PTRACE_O_TRACECLONE|unix.PTRACE_O_TRACESYSGOOD|unix.PTRACE_O_EXITKILL)
		case unix.SIGTRAP | 0x80:
			if changesAFile(thread, folder) {
				if allowed--; allowed < 0 {
					killed = unix.Kill(run.Process.Pid, unix.SIGKILL) == nil || killed
				}
			}
		case unix.SIGSTOP: // a new thread
		default:
			passed = int(signal)
		}
		_ = unix.PtraceSyscall(thread, passed)
	}
}

func changesAFile(thread int, folder string) bool {
	var call struct {
		op     uint8
		_      [23]byte
		number uint64
		args   [6]uint64
	}
	_, _, _ = unix.Syscall6(unix.SYS_PTRACE, unix.PTRACE_GET_SYSCALL_INFO, uintptr(thread), unsafe.Sizeof(call), uintptr(unsafe.Pointer(&call)), 0, 0)
	if call.op != unix.PTRACE_SYSCALL_INFO_ENTRY {
		return false
	}
	switch call.number {
	case unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_FTRUNCATE:
		file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread, call.args[0]))
		return strings.HasPrefix(file, folder)
	default:
		return call.number == unix.SYS_RENAMEAT || call.number == unix.SYS_RENAMEAT2 || call.number == unix.SYS_UNLINKAT
	}
}
