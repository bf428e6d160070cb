"""The measures of loyalty and of party influence that the paper compares itself with."""
