package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// A lab is where one row is measured. Its methods do not return errors: a step that
// fails ends the row, as it would end a test.
type lab struct {
	ctx        context.Context
	repository string
	// dir lasts for all rows, and keeps the programs that have been built.
	dir      string
	scale    float64
	cleanups []func()
}

// failure is what check panics with.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func failf(format string, args ...any) { check(fmt.Errorf(format, args...)) }

func (l *lab) measure(r row, rounds int, progress io.Writer) (results []result, err error) {
	defer l.cleanBackTo(0)
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	if r.repeatable {
		rounds = 1
	}
	next := r.prepare(l)
	for i := range rounds {
		kept := len(l.cleanups)
		results = append(results, next())
		l.cleanBackTo(kept)
		fmt.Fprintf(progress, "%s, round %d: %.4g against %.4g\n", r.name, i+1, results[i].ours, results[i].baseline)
	}
	return results, nil
}

// later has cleanup run when the round ends, or the row if no round has begun.
func (l *lab) later(cleanup func()) { l.cleanups = append(l.cleanups, cleanup) }

func (l *lab) cleanBackTo(kept int) {
	for _, cleanup := range slices.Backward(l.cleanups[kept:]) {
		cleanup()
	}
	l.cleanups = l.cleanups[:kept]
}

// inTurn makes a round of two sides, which take turns at going first. What a side
// starts has stopped before the other's turn.
func (l *lab) inTurn(ours, baseline func() float64) round {
	oursFirst := false
	alone := func(side func() float64) float64 {
		defer l.cleanBackTo(len(l.cleanups))
		return side()
	}
	return func() (r result) {
		if oursFirst = !oursFirst; oursFirst {
			r.ours = alone(ours)
		}
		if r.baseline = alone(baseline); !oursFirst {
			r.ours = alone(ours)
		}
		return r
	}
}

func (l *lab) scaled(usual int) int { return max(1, int(float64(usual)*l.scale)) }

func (l *lab) tempDir() string {
	dir := must(os.MkdirTemp(l.dir, ""))
	l.later(func() { _ = os.RemoveAll(dir) }) // the whole of l.dir goes at the end
	return dir
}

// build gives the path of a program that "go VERB" makes from a package, once.
func (l *lab) build(pkg string, verb ...string) string {
	program := filepath.Join(l.dir, strings.ReplaceAll(pkg, "/", "-")+"-"+verb[0])
	if runtime.GOOS == "windows" {
		program += ".exe"
	}
	if _, err := os.Stat(program); err != nil {
		cmd := exec.CommandContext(l.ctx, "go", append(verb, "-o", program, "./"+pkg)...)
		cmd.Dir, cmd.Env = l.repository, append(os.Environ(), "CGO_ENABLED=0")
		output(cmd)
	}
	return program
}

// output runs a command to its end, and gives its stdout.
func output(cmd *exec.Cmd) string {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		failf("%s: %w\n%s%s", cmd, err, out, &stderr)
	}
	return strings.TrimSpace(string(out))
}

// timed gives the seconds that work takes.
func timed(work func()) float64 {
	began := time.Now()
	work()
	return time.Since(began).Seconds()
}
