run:
	flask --app shop.app run

test:
	pytest
