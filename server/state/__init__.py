"""--state: matches that outlive the dealer."""
