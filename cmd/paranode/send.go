package main

import (
	"context"

	"github.com/spf13/cobra"

	"paranode/node"
)

func (a *app) sendCommand() *cobra.Command {
	var wait bool
	cmd := &cobra.Command{
		Use:   "send LINK/PATH JSON",
		Short: "Activate a public neuron",
		Long: `Activates the public neuron at PATH with a JSON object as its msg, and ends when
its host has taken the message. With --wait it prints the neuron's reply as
JSON, which must come within 10 s.`,
		Example: `  paranode send 'para://k51…/server/counter.npl' '{"by": 2}' --wait`,
		Args:    takes("LINK/PATH", "JSON"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			return a.withLink(ctx, args[0], func(c node.Client, _ *node.Node, link string) error {
				if !wait {
					return c.Send(ctx, link, []byte(args[1]))
				}
				reply, err := c.Ask(ctx, link, []byte(args[1]))
				if err == nil {
					a.out.Result(reply)
				}
				return err
			})
		}),
	}
	cmd.Flags().BoolVar(&wait, "wait", false, "wait for the reply, and print it")
	return cmd
}
