package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/diagram"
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

// graphFormat is the value of graph's --format.
type graphFormat string

func (*graphFormat) Type() string     { return "format" }
func (f *graphFormat) String() string { return string(*f) }

func (*graphFormat) choices() []cobra.Completion { return []cobra.Completion{"dot", "mermaid", "json"} }

func (f *graphFormat) Set(text string) error {
	if *f = graphFormat(strings.ToLower(text)); !slices.Contains(f.choices(), string(*f)) {
		return errors.New("it must be dot, mermaid or json")
	}
	return nil
}

func (a *app) graphCommand() *cobra.Command {
	format := graphFormat("dot")
	cmd := &cobra.Command{
		Use:   "graph DIR",
		Short: "Print a world's network of neurons",
		Long: `Prints the neurons of DIR within their groups, and who activates, asks or loads
whom, as far as the source shows it. Nothing is run.

Public neurons have a double border. An address that is computed leads to a dashed
oval, and one that does not exist to a red one. --json is --format json.`,
		Example: "  paranode graph my-world | dot -Tsvg > network.svg\n  paranode graph my-world --format mermaid",
		Args:    takes("DIR"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			findings, graph, err := node.Check(ctx, args[0])
			switch {
			case err != nil:
				return err
			case a.out.JSON || format == "json":
				a.out.Result(graph)
			case format == "mermaid":
				a.out.Print(diagram.Mermaid(graph))
			default:
				a.out.Print(diagram.DOT(graph))
			}
			var unread []error
			for _, f := range findings {
				if f.IsError() && (f.Rule == "syntax" || f.Rule == "manifest") {
					unread = append(unread, errors.New(oneLine(f)))
				}
			}
			if len(unread) > 0 {
				return fmt.Errorf("%w\nso the graph may lack some of the network", errors.Join(unread...))
			}
			return nil
		}),
	}
	cmd.Flags().Var(&format, "format", "dot, mermaid or json")
	return cmd
}
