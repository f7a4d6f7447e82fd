INSERT INTO aliases SELECT DISTINCT title, target FROM titles WHERE target IS NOT NULL;
