"""The site, which a gateway's web port serves as it is. This file lets Python install it and find it."""
