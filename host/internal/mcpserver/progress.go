package mcpserver

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const progressInterval = 5 * time.Second

// reportProgress tells a client that asked for it how many seconds a call has run, which keeps it from giving up.
// Nothing is sent once stop has returned.
func reportProgress(ctx context.Context, request *mcp.CallToolRequest) (stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	ended, started := make(chan struct{}), time.Now()
	var reporting sync.WaitGroup
	reporting.Go(func() {
		for ticks := time.Tick(progressInterval); ; {
			select {
			case <-ended:
				return
			case <-ticks:
				seconds := time.Since(started).Seconds()
				_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{
					ProgressToken: token, Progress: seconds, Message: fmt.Sprintf("%s has run for %.0f s", request.Params.Name, seconds),
				})
			}
		}
	})
	return func() {
		close(ended)
		reporting.Wait()
	}
}
