package testnet_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"paranode/testnet"
)

// In a test, synctest.Test runs the same in virtual time.
func Example() {
	ctx := context.Background()
	mesh, err := testnet.Simulate(ctx, 1, testnet.Link{RoundTrip: 10 * time.Millisecond})
	if err != nil {
		log.Fatal(err)
	}
	defer mesh.Close()
	world, err := mesh.Publish(ctx, "../examples/flag")
	if err == nil {
		err = mesh.AddBots(ctx, world.Link, 2, 1)
	}
	if err != nil {
		log.Panic(err)
	}
	report := mesh.Report()
	for ; report.Nodes[0].Players < 2 && report.Elapsed < time.Minute; report = mesh.Report() {
		time.Sleep(50 * time.Millisecond)
	}
	for _, row := range report.Nodes {
		fmt.Println(row.Name, row.Role)
	}
	fmt.Println(report.Nodes[0].Players, "players, and script errors:", report.Errors)
	// Output:
	// node1 host
	// bot1 bot
	// bot2 bot
	// 2 players, and script errors: []
}
