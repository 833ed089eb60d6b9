"""What the workers do: run the engine's steps, publish the results, apply decisions and try drafts."""
