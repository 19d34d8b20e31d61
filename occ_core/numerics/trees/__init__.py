"""Decision trees as flat arrays: binning the columns, growing trees and walking them."""
