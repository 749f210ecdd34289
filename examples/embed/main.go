// Command embed is a whole Paranode node inside a Go program. It publishes the
// plaza and rings its bell. Run it from the repository's root.
package main

import (
	"context"
	"fmt"
	"log"

	"paranode/node"
)

func main() {
	if err := ringBell(context.Background(), "examples/plaza/world"); err != nil {
		log.Fatal(err)
	}
}

func ringBell(ctx context.Context, dir string) error {
	n, err := node.New(ctx, node.Config{Local: true})
	if err != nil {
		return err
	}
	defer n.Close()
	world, err := n.Publish(ctx, dir, node.PublishOptions{})
	if err != nil {
		return err
	}
	reply, err := n.Ask(ctx, world.Name+"/server/bell.npl", []byte(`{"ring": true}`))
	fmt.Println(string(reply))
	return err
}
