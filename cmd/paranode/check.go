package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"paranode/node"
	"paranode/npl"
)

func (a *app) checkCommand() *cobra.Command {
	var allowWarnings bool
	cmd := &cobra.Command{
		Use:   "check DIR",
		Short: "Find mistakes in a world without running it",
		Long: `Prints each mistake in DIR as path:line: message, or with --json as
{"path", "line", "severity", "rule", "message"}.

An error is certain, and publish and dev refuse it: bad syntax, a missing neuron or
asset, mail that would be denied, a misspelt name of the API or the manifest.
A warning is likely: state in a local, a condition that nothing meets.
The exit status is 1 if there is either.

To silence a line, end it with the comment  -- check: ignore`,
		Example: "  paranode check my-world",
		Args:    takes("DIR"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			findings, _, err := node.Check(ctx, args[0])
			if err != nil {
				return err
			}
			errs := 0
			for _, f := range findings {
				if a.out.Report(f, oneLine(f)); f.IsError() {
					errs++
				}
			}
			a.out.Hint("Errors: %d. Warnings: %d.", errs, len(findings)-errs)
			if errs > 0 || len(findings) > 0 && !allowWarnings {
				return errReported
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&allowWarnings, "allow-warnings", false, "exit with 0 unless there is an error")
	return cmd
}

// oneLine keeps a file's name from passing for a finding of its own.
func oneLine(f npl.Finding) string { return strings.ReplaceAll(f.String(), "\n", `\n`) }
