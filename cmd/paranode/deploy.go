package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"paranode/node"
)

func (a *app) deployCommand() *cobra.Command {
	var move node.DeployOptions
	var toPlayers bool
	cmd := &cobra.Command{
		Use:   "deploy DIR|LINK|NAME FILE|GROUP",
		Short: "Move a neuron to another group, or a group to another node",
		Long: `Edits the manifest of a world that this home has published, and publishes that change
alone. Comments and layout are kept. State and mail follow from one hosted group or
node to another.

FILE is a neuron's path in the world or on disk. A node must have pinned the world before
a group can go there. Like publish, it stays in the foreground if the home has no node.`,
		Example: `  paranode deploy my-world server/shop.npl --to-group market
  paranode deploy my-world server/map.npl --to-players
  paranode deploy my-world market --to-node 12D3Koo…`,
		Args: takes(worldArgument, "FILE or GROUP"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			if move.ToNode != "" {
				move.Group = args[1]
			} else if move.Path = pathInWorld(args[1]); move.ToGroup == "" && !toPlayers {
				return fmt.Errorf("cannot move %s: the group or node is empty: name one, or use --to-players", move.Path)
			}
			return a.withNode(ctx, untilStopped, func(c node.Client, own *node.Node) error {
				if err := c.Connect(ctx, a.bootstrap); err != nil {
					return err
				}
				done, err := c.Deploy(ctx, args[0], move)
				if err != nil {
					return err
				}
				for _, note := range done.Notes {
					a.out.SayProse(note)
				}
				a.out.Report(done, fmt.Sprintf("The world is at release %d.", done.Seq))
				if own != nil {
					a.out.Hint("Serving until Ctrl-C.")
					<-ctx.Done()
				}
				return nil
			})
		}),
	}
	flags := cmd.Flags()
	flags.StringVar(&move.ToGroup, "to-group", "", "put FILE in the hosted group of that `name`, which may be new")
	flags.BoolVar(&toPlayers, "to-players", false, "have FILE run on each player's node")
	flags.StringVar(&move.ToNode, "to-node", "", "have the node with that `peer` ID host GROUP")
	flags.BoolVar(&move.Public, "public", false, "make public what players could otherwise no longer activate")
	cmd.MarkFlagsOneRequired("to-group", "to-players", "to-node")
	cmd.MarkFlagsMutuallyExclusive("to-group", "to-players", "to-node")
	return cmd
}
