// Package cluster holds only tests: that nothing is lost or repeated while processes and services come and go.
package cluster
