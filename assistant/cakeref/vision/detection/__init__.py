"""Reading one picture: finding the lab, its tiles and the pieces on them."""
