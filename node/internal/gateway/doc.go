// Package gateway carries PDUs between UDP and the hosted group that is in a DIS
// exercise, wherever that runs. Run is the end with the sockets, and Serve the group's.
// What the PDUs mean to a scene is for package dis.
package gateway
