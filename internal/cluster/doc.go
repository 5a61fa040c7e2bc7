// Package cluster holds only tests: that nothing is lost or repeated while servers and Redis come and go.
package cluster
