package main

import (
	"context"

	"github.com/spf13/cobra"

	"paranode/cmd/paranode/internal/console"
	"paranode/node"
)

func (a *app) consoleCommand() *cobra.Command {
	var noOpen bool
	cmd := &cobra.Command{
		Use:   "console",
		Short: "See and redeploy the node's neurons in a browser",
		Long: `Opens a web page that shows the neurons of the home's worlds as they run, and prints
its {"url"}. The link admits one browser tab, on this machine, within five minutes.
If the home has no running node, this command stays in the foreground as that node.`,
		Example: "  paranode console\n  paranode console --no-open",
		Args:    takes(),
		RunE: a.does(func(ctx context.Context, _ []string) error {
			return a.withNode(ctx, untilStopped, func(c node.Client, own *node.Node) error {
				if err := c.Connect(ctx, a.bootstrap); err != nil {
					return err
				}
				url, err := c.ConsoleLink(ctx)
				if err != nil {
					return err
				}
				a.out.Result(struct {
					URL string `json:"url"`
				}{url})
				if !noOpen {
					if err := console.Open(url); err != nil {
						a.out.Say("Cannot start a browser: %v: open the link in one yourself.", err)
					}
				}
				if own != nil {
					a.out.Hint("Running until Ctrl-C.")
					<-ctx.Done()
				}
				return nil
			})
		}),
	}
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the link")
	return cmd
}
