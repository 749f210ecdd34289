package main

import (
	"errors"
	"image/png"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// scriptPatience only ends a script that has failed.
const scriptPatience = time.Minute

// TestMain puts this binary on the PATH as paranode.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"paranode": main}) }

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("HOME", env.WorkDir)
			env.Values[processesKey{}] = map[string]*exec.Cmd{}
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "start": start, "await": await, "await-output": awaitOutput, "signal": sendSignal, "picture": checkPicture,
		},
	})
}

// exits STATUS ARG... runs paranode and checks its exit status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := ts.Exec("paranode", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	if ts.Check(err); strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

type processesKey struct{}

func processes(ts *testscript.TestScript) map[string]*exec.Cmd {
	return ts.Value(processesKey{}).(map[string]*exec.Cmd)
}

// start NAME ARG... runs paranode in the background, into NAME.out and NAME.err.
func start(ts *testscript.TestScript, _ bool, args []string) {
	if runtime.GOOS == "windows" {
		ts.Fatalf("Windows has no signal to stop it with: begin the script with [windows] skip")
	}
	create := func(ending string) *os.File {
		file, err := os.Create(ts.MkAbs(args[0] + ending))
		ts.Check(err)
		ts.Defer(func() { _ = file.Close() })
		return file
	}
	cmd := exec.Command("paranode", args[1:]...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = ts.MkAbs("."), create(".out"), create(".err")
	for _, name := range []string{"HOME", "TMPDIR", homeVariable} {
		cmd.Env = append(cmd.Env, name+"="+ts.Getenv(name))
	}
	ts.Check(cmd.Start())
	ts.Defer(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	processes(ts)[args[0]] = cmd
}

// await FILE PATTERN [VARIABLE...] waits for a match, and keeps its groups.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern, timeout := regexp.MustCompile("(?m)"+args[1]), time.After(scriptPatience)
	for poll := time.Tick(10 * time.Millisecond); ; {
		if groups := pattern.FindStringSubmatch(ts.ReadFile(args[0])); groups != nil {
			for i, name := range args[2:] {
				ts.Setenv(name, groups[i+1])
			}
			return
		}
		select {
		case <-poll:
		case <-timeout:
			ts.Fatalf("no match in %s:\n%s", args[0], ts.ReadFile(args[0]))
		}
	}
}

// await-output PATTERN ARG... runs paranode until it prints a match.
func awaitOutput(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	for deadline := time.Now().Add(scriptPatience); ; {
		if ts.Check(ts.Exec("paranode", args[1:]...)); pattern.MatchString(ts.ReadFile("stdout")) {
			return
		}
		if time.Now().After(deadline) {
			ts.Fatalf("no match in:\n%s", ts.ReadFile("stdout"))
		}
	}
}

// signal INT|TERM|KILL|STOP NAME signals a process. INT and TERM must end it cleanly.
func sendSignal(ts *testscript.TestScript, _ bool, args []string) {
	cmd := processes(ts)[args[1]]
	if args[0] == "STOP" { // which package syscall lacks on Windows
		ts.Check(ts.Exec("sh", "-c", "kill -STOP "+strconv.Itoa(cmd.Process.Pid)))
		return
	}
	ts.Check(cmd.Process.Signal(map[string]os.Signal{"INT": os.Interrupt, "TERM": syscall.SIGTERM, "KILL": os.Kill}[args[0]]))
	if err := cmd.Wait(); err != nil && args[0] != "KILL" {
		ts.Fatalf("%v:\n%s", err, ts.ReadFile(args[1]+".err"))
	}
}

// picture FILE WxH checks a PNG's size, and that it shows more than one flat colour.
func checkPicture(ts *testscript.TestScript, _ bool, args []string) {
	file, err := os.Open(ts.MkAbs(args[0]))
	ts.Check(err)
	defer file.Close()
	shown, err := png.Decode(file)
	ts.Check(err)
	got := size{shown.Bounds().Dx(), shown.Bounds().Dy()}
	if got.String() != args[1] || shown.At(0, 0) == shown.At(got.width/2, got.height-1) {
		ts.Fatalf("the picture is %s, with %v at the top and at the bottom", &got, shown.At(0, 0))
	}
}
