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
)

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
