package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"paranode/node"
	"paranode/npl"
)

func (a *app) describeCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "describe DIR|LINK",
		Short: "Print a namespace as RDF Turtle",
		Long: `Prints a world's groups, neurons and imports as RDF Turtle, with the fields and
interfaces that the neurons give in NPL.declare. It runs nothing, and the same
files give the same text. With --json it prints {"turtle"}.`,
		Example: "  paranode describe my-world > my-world.ttl\n  paranode describe 'para://k51…'",
		Args:    takes("DIR or LINK"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			show := func(d node.Description, err error) error {
				if err == nil {
					a.out.Report(d, strings.TrimSuffix(d.Turtle, "\n"))
				}
				return err
			}
			if _, err := os.Stat(args[0]); err == nil {
				return show(node.DescribeFolder(ctx, args[0]))
			} else if _, err := npl.ParseLink(args[0]); err != nil && !strings.Contains(args[0], "://") {
				return fmt.Errorf("cannot describe %s: there is no such folder: give a world's folder or its link", args[0])
			}
			return a.withLink(ctx, args[0], func(c node.Client, _ *node.Node, link string) error { return show(c.Describe(ctx, link)) })
		}),
	}
}

func (a *app) findCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "find INTERFACE",
		Short: "Find the mesh's neurons that implement an interface",
		Long: `Searches the mesh for public neurons that list the IRI under implements in
NPL.declare, and prints a link to each that send and NPL.ask can use. With --json
it prints {"address", "name", "path", "group", "world", "about", "implements"}.

Each is verified against its world's signed name and newest release. That proves
who declares it, not that the neuron keeps its word.`,
		Example: "  paranode find urn:example:Shop",
		Args:    takes("INTERFACE"),
		PreRunE: func(_ *cobra.Command, args []string) error { return npl.CheckInterface(args[0]) },
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withNode(ctx, justForThis, func(c node.Client, _ *node.Node) error {
				if len(a.bootstrap) > 0 {
					if err := c.Connect(ctx, a.bootstrap); err != nil {
						return err
					}
				}
				offers, err := c.Find(ctx, args[0])
				for _, offer := range offers {
					// Quoted, so that a stranger's words cannot pass for a link.
					a.out.Report(offer, fmt.Sprintf("%s\n  %q: %q", offer.Address, offer.World, offer.About))
				}
				if err == nil && len(offers) == 0 {
					a.out.Say("Nothing was found. A neuron must be public and in a hosted group, in a world that a running node has published or pinned.")
				}
				return err
			})
		}),
	}
}
