package main

import (
	"context"
	"log"
)

func Example() {
	if err := ringBell(context.Background(), "../plaza/world"); err != nil {
		log.Fatal(err)
	}
	// Output: {"count":1}
}
