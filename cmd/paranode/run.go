package main

import (
	"context"
	"math"

	"github.com/spf13/cobra"

	"paranode/node"
)

func (a *app) runCommand() *cobra.Command {
	ticks := count{least: 1, most: math.MaxInt64}
	var seed int64
	var shot screenshot
	var tape taping
	cmd := &cobra.Command{
		Use:   "run DIR|FILE",
		Short: "Run a world or a script with no network, repeatably",
		Long: `Runs all of a world's groups in one process, with no sockets and no window, in
virtual time. A FILE is the main neuron of its folder. The run ends after
--ticks, or when no mail, timer or movement is left. A second is 40 ticks.

print goes to stdout. A failed activation prints path:line: message to stderr
and the rest goes on; the exit status is then 1.`,
		Example: "  paranode run hello.lua\n  paranode run my-world --ticks 80 --screenshot view.png",
		Args:    takes("DIR or FILE"),
		RunE: a.does(func(ctx context.Context, args []string) error {
			a.restrainHeap()
			if err := tape.start(a); err != nil {
				return err
			}
			watch := tape.watcher(args[0])
			result, err := node.Run(ctx, args[0], node.RunOptions{
				Ticks: ticks.value, Seed: uint64(seed), Limits: a.limits(), Display: shot.display(),
				Print: a.out.Print, Log: a.out.Logger(), Watch: watch,
			})
			if err == nil && watch != nil {
				watch(result.Scene)
			}
			if err = tape.finish(err); err == nil {
				err = shot.save(result.Scene)
			}
			if err == nil && result.Failed {
				return errReported
			}
			return err
		}),
	}
	cmd.Flags().Var(&ticks, "ticks", "end after `N` ticks")
	cmd.Flags().Int64Var(&seed, "seed", 0, "start math.random from `S`")
	shot.addFlags(cmd)
	tape.addFlags(cmd)
	return cmd
}
