import datetime as T,calendar as C,re
N={'ja':('月 火 水 木 金 土 日',''),'de':('Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag','Januar Februar März April Mai Juni Juli August September Oktober November Dezember'),'fr':('lundi mardi mercredi jeudi vendredi samedi dimanche','janvier février mars avril mai juin juillet août septembre octobre novembre décembre'),'nl':('maandag dinsdag woensdag donderdag vrijdag zaterdag zondag','januari februari maart april mei juni juli augustus september oktober november december'),'es':('lunes martes miércoles jueves viernes sábado domingo','enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre'),'it':('lunedì martedì mercoledì giovedì venerdì sabato domenica','gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre')}
S={}
class D:
 def __init__(s,v,t=True):
  if isinstance(v,str):
   n=[int(x) for x in re.findall(r'\d+',v)];y=n.pop(0) if n[0]>99 else S['y'];t=len(n)>2;v=T.datetime(y,*n)
  s.v,s.t=v,t
 def __getitem__(s,k):
  k=str(k);return D(s.v+(T.timedelta(minutes=int(k[:-1])) if k[-1]=='m' else T.timedelta(int(k))))
 def __format__(s,f):
  f=f or '%Y-%m-%d';v=s.v
  for a,b in {'%J':'%-m月%-d日(%A)','%K':'%-H:%M','%L':'%B %-d, %Y','%Q':'%-I:%M %p','%N':'%d.%m.%Y','%o':str(v.day)+('th' if 10<v.day<14 else {1:'st',2:'nd',3:'rd'}.get(v.day%10,'th'))}.items():f=f.replace(a,b)
  if S['l'] in N:
   w,m=N[S['l']];w=w.split()[v.weekday()];f=f.replace('%A',w).replace('%a',w[:2])
   if m:m=m.split()[v.month-1];f=f.replace('%B',m).replace('%b',m[:3])
  return v.strftime(f)
def P(n,l,u,d):S.update(n=n,l=l,u=u,d=d,y=int(d[:4]),e=[])
def E(d,t,p=''):
 d=D(d);S['e'].append(format(d,'%Y-%m-%dT%H:%M' if d.t else '')+f' | {t} | {p}');return d
def R(f,rows,T_=None,p=None,ev=1):
 o='';pm=None;S['r']=rows
 for r in rows.split(';'):
  if r[0]=='<':o+=r;continue
  c=r.split('|')+['']*5;d=D(c[0]);k=dict(d=d,t=c[1],p=c[2],x=c[3],y=c[4])
  if ev:E(c[0],(T_ or '{t}').format(**k),('{p}' if p is None else p).format(**k))
  g=re.sub(r'«(.*?)»',lambda m:m[1] if pm!=d.v.month else '',f);pm=d.v.month
  o+=g.format(**k)+'\n'
 return o
def X(f,rows=None):return R(f,rows or S['r'],ev=0)
def G(m,cell,first=6):
 return ''.join('<tr>'+''.join(cell(d) if d else '<td></td>' for d in w)+'</tr>' for w in C.Calendar(first).monthdayscalendar(S['y'],m))
def M(m,on,head,first=6,u='/%d/%02d/%02d/'):
 return '<tr>'+''.join(f'<th>{h}</th>' for h in head)+'</tr>'+G(m,lambda d:f'<td><a href="{u%(S["y"],m,d)}">{d}</a></td>' if d in on else f'<td>{d}</td>',first)
def V(s):return '<ul>'+''.join(f'<li><a href="/p{i}/">{x}</a></li>' for i,x in enumerate(s.split(',')))+'</ul>'
def W(t,*b):
 open(f"/tmp/written/dates/{S['n']}.html",'w').write(f"<!-- https://example.org/{S['u']} {S['d']}\n"+''.join(e+'\n' for e in S['e'])+f'-->\n<!doctype html><html lang="{S["l"]}"><title>{t}</title><body>'+''.join(b)+'</body></html>\n')
