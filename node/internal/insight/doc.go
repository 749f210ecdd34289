// Package insight is what a node shows its owner of the worlds that it runs: the
// network of neurons with its traffic, one neuron closely, and the way of one message.
// It knows nothing of HTTP or of pages.
package insight
