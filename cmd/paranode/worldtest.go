package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"paranode/node"
	"paranode/world"
)

const (
	// screenshotFolder is in the world's, and like any whose name starts with a dot is never published.
	screenshotFolder = ".screenshots"
	// failureOutput is how many of a failed test's last lines are shown without -v.
	failureOutput = 15
)

func (a *app) testCommand() *cobra.Command {
	var options node.TestOptions
	var seed int64
	var verbose bool
	shot := screenshot{size: usualSize}
	cmd := &cobra.Command{
		Use:   "test DIR",
		Short: "Run a world's tests, with simulated players",
		Long: `Runs each test of the folder's *_test.npl files in a fresh world, with no sockets
and no window, in virtual time, the same way each time:

  test("the bell rings for everyone", function(world)
    local ann, bob = world:join("Ann"), world:join("Bob")
    ann:click("bell")
    expect(bob:sees("bell").text):is("Rung 1 time")
  end)

A failure is printed as path:line: message. The exit status is 1 if a test
fails, or if there is none to run.`,
		Example: "  paranode test my-world\n  paranode test my-world --run bell -v",
		Args:    takes("DIR"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			a.restrainHeap()
			passed, failed := 0, 0
			options.Seed, options.Limits, options.Display = uint64(seed), a.limits(), shot.display()
			options.Screenshot = func(name string, scene *world.Snapshot) error { return shot.saveForTest(args[0], name, scene) }
			options.Report = func(result node.TestResult) {
				if a.out.Report(result, describeTest(result, verbose)); result.Passed {
					passed++
				} else {
					failed++
				}
			}
			if err := node.Test(ctx, args[0], options); err != nil {
				return err
			}
			if a.out.Say("%d passed, %d failed", passed, failed); failed > 0 {
				return errReported
			}
			return nil
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Filter, "run", "", "run only the tests whose name or file contains `TEXT`")
	flags.Int64Var(&seed, "seed", 0, "start math.random from `S`")
	flags.BoolVarP(&verbose, "verbose", "v", false, "show all that each test and its world print")
	flags.DurationVar(&options.Timeout, "timeout", 2*time.Minute, "fail a test that takes over `D` of real time")
	flags.StringVar(&shot.path, "screenshots", "", "save the tests' pictures in `DIR` (default "+screenshotFolder+" in the world's)")
	flags.Var(&shot.size, "size", "`WxH` pixels of each player's view")
	return cmd
}

// saveForTest keeps to one folder, whatever links the world's has.
func (s *screenshot) saveForTest(dir, name string, scene *world.Snapshot) error {
	if s.path == "" {
		name = filepath.Join(screenshotFolder, name)
	}
	dir = cmp.Or(s.path, dir)
	var encoded bytes.Buffer
	if err := cmp.Or(png.Encode(&encoded, s.draw(scene)), os.MkdirAll(dir, 0o777)); err != nil {
		return fmt.Errorf("cannot save the picture: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err == nil {
		defer root.Close()
		err = cmp.Or(root.MkdirAll(filepath.Dir(name), 0o777), root.WriteFile(name, encoded.Bytes(), 0o666))
	}
	if err != nil {
		return fmt.Errorf("cannot save the picture: %w: choose another folder with --screenshots", err)
	}
	return nil
}

func describeTest(r node.TestResult, verbose bool) string {
	verdict, output := "FAIL", r.Output
	if r.Passed {
		verdict = "ok  "
	}
	lines := []string{fmt.Sprintf("%s %s: %s (%.1f s)", verdict, r.File, strings.Join(strings.Fields(r.Name), " "), r.Seconds)}
	if r.Name == "" && !r.Passed {
		lines[0] = "FAIL " + r.File
	}
	indent := func(text string) string { return strings.ReplaceAll(text, "\n", "\n    ") }
	for _, f := range r.Failures {
		lines = append(lines, indent(strings.TrimSpace(fmt.Sprintf("%s:%d: %s\n%s", f.Path, f.Line, f.Message, f.Traceback))))
	}
	if left := len(output) - failureOutput; !verbose && r.Passed {
		output = nil
	} else if !verbose && left > 0 {
		output = append([]string{fmt.Sprintf("(-v shows %d earlier lines)", left)}, output[left:]...)
	}
	for _, line := range output {
		lines = append(lines, "  | "+indent(line))
	}
	return strings.Join(lines, "\n")
}
