package app

import (
	"fmt"
	"net"
	"net/http"
	"net/http/pprof"
	"time"
)

// serveProfiles has a listener of its own, since profiles are for the operator alone.
func (a *App) serveProfiles() error {
	if a.options.DebugAddr == "" {
		return nil
	}
	listener, err := net.Listen("tcp", a.options.DebugAddr)
	if err != nil {
		return fmt.Errorf("PETHOME_DEBUG_ADDR: %w", err)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("/debug/pprof/", pprof.Index)
	routes.HandleFunc("/debug/pprof/profile", pprof.Profile)
	server := &http.Server{Handler: routes, ReadHeaderTimeout: 10 * time.Second}
	go func() { _ = server.Serve(listener) }() // it ends when it is closed
	a.stops = append(a.stops, server.Close)
	return nil
}
