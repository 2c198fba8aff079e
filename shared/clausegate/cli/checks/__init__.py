"""What `clausegate doctor` looks at: an AWS account, a laptop, and a running stack in either."""
