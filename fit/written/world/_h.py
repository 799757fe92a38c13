# Fills in weekdays/month names and writes the answer header. Every page brings its own markup.
# "### name lang url saved"; "T tpl"; "G dayhead"; "M monthhead"; "Z closer of a group"; "D place covering what follows"
# "= date|title|place|a|b|c" record; "- ..." unlabelled record; "@date[,date] html with [[title]] ((place))"; "~date html"
import sys,re,datetime as D,zlib,unicodedata,html,calendar
N={k:[x.split() for x in v.split(';')] for k,v in dict(
de='Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag;Mo Di Mi Do Fr Sa So;Januar Februar März April Mai Juni Juli August September Oktober November Dezember;Jan Feb Mär Apr Mai Jun Jul Aug Sep Okt Nov Dez',
fr='lundi mardi mercredi jeudi vendredi samedi dimanche;lun mar mer jeu ven sam dim;janvier février mars avril mai juin juillet août septembre octobre novembre décembre;janv févr mars avr mai juin juil août sept oct nov déc',
es='lunes martes miércoles jueves viernes sábado domingo;lun mar mié jue vie sáb dom;enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre',
it='lunedì martedì mercoledì giovedì venerdì sabato domenica;lun mar mer gio ven sab dom;gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre',
nl='maandag dinsdag woensdag donderdag vrijdag zaterdag zondag;ma di wo do vr za zo;januari februari maart april mei juni juli augustus september oktober november december;jan feb mrt apr mei jun jul aug sep okt nov dec',
pt='segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado domingo;seg ter qua qui sex sáb dom;janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro',
pl='poniedziałek wtorek środa czwartek piątek sobota niedziela;pon wt śr czw pt sob niedz;stycznia lutego marca kwietnia maja czerwca lipca sierpnia września października listopada grudnia',
cs='pondělí úterý středa čtvrtek pátek sobota neděle;po út st čt pá so ne;ledna února března dubna května června července srpna září října listopadu prosince',
sv='måndag tisdag onsdag torsdag fredag lördag söndag;mån tis ons tor fre lör sön;januari februari mars april maj juni juli augusti september oktober november december',
da='mandag tirsdag onsdag torsdag fredag lørdag søndag;man tir ons tor fre lør søn;januar februar marts april maj juni juli august september oktober november december',
nb='mandag tirsdag onsdag torsdag fredag lørdag søndag;man tir ons tor fre lør søn;januar februar mars april mai juni juli august september oktober november desember',
fi='maanantai tiistai keskiviikko torstai perjantai lauantai sunnuntai;ma ti ke to pe la su;tammikuuta helmikuuta maaliskuuta huhtikuuta toukokuuta kesäkuuta heinäkuuta elokuuta syyskuuta lokakuuta marraskuuta joulukuuta',
hu='hétfő kedd szerda csütörtök péntek szombat vasárnap;H K Sze Cs P Szo V;január február március április május június július augusztus szeptember október november december;jan febr márc ápr máj jún júl aug szept okt nov dec',
el='Δευτέρα Τρίτη Τετάρτη Πέμπτη Παρασκευή Σάββατο Κυριακή;Δευ Τρί Τετ Πέμ Παρ Σάβ Κυρ;Ιανουαρίου Φεβρουαρίου Μαρτίου Απριλίου Μαΐου Ιουνίου Ιουλίου Αυγούστου Σεπτεμβρίου Οκτωβρίου Νοεμβρίου Δεκεμβρίου',
tr='Pazartesi Salı Çarşamba Perşembe Cuma Cumartesi Pazar;Pzt Sal Çar Per Cum Cmt Paz;Ocak Şubat Mart Nisan Mayıs Haziran Temmuz Ağustos Eylül Ekim Kasım Aralık',
ru='понедельник вторник среда четверг пятница суббота воскресенье;пн вт ср чт пт сб вс;января февраля марта апреля мая июня июля августа сентября октября ноября декабря',
uk='понеділок вівторок середа четвер п’ятниця субота неділя;пн вт ср чт пт сб нд;січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня').items()}
class W:
    def __init__(s,d,timed): s.d,s.timed=d,timed
    def __format__(s,f):
        n=N[lang];d=s.d
        if f=='iso': return d.strftime('%Y-%m-%dT%H:%M' if s.timed else '%Y-%m-%d')
        if not s.timed and re.search('%-?H',f): return ''
        def r(m):
            v={'A':n[0][d.weekday()],'a':n[1][d.weekday()],'B':n[2][d.month-1],'b':n[3][d.month-1] if len(n)>3 else n[2][d.month-1][:3],'Q':d.strftime('%M') if d.minute else ''}[m[2]]
            return v.upper() if m[1]=='^' else v.capitalize() if m[1] else v
        return d.strftime(re.sub(r'%([\^+]?)([AaBbQ])',r,f))
def dt(x,base=None):
    m=re.fullmatch(r'(?:(\d{4})-)?(?:(\d\d)-(\d\d))?[ T]?(?:(\d\d):(\d\d))?',x.strip())
    d=D.datetime(int(m[1] or year),int(m[2]),int(m[3])) if m[2] else base.d
    return W(d.replace(hour=int(m[4] or 0),minute=int(m[5] or 0)),bool(m[4]))
def dates(x):
    x,_,e=x.partition('>');L=[]
    for y in x.split(','): L.append(dt(y,L[-1] if L else None))
    d=L[0];v=dict(d=d,e=dt(e,d) if e else '',o=W(d.d-D.timedelta(hours=1),d.timed),h=W(d.d-D.timedelta(minutes=30),d.timed))
    v.update({f'd{i}':(L[i-1] if i<=len(L) else '') for i in (2,3,4)});return L,v
def fill(t,v):
    R=r'\{(\w+)(?::([^}]*))?\}';f=lambda m:format(v[m[1]],m[2] or '') if v[m[1]]!='' else ''
    t=re.sub(r'\[\?(.*?)\?\]',lambda m:m[1] if all(f(x) for x in re.finditer(R,m[1])) else '',t)
    return re.sub(R,f,t)
txt=lambda x:' '.join(html.unescape(re.sub('<[^>]*>','',x.replace('<br>',' '))).split())
for pg in sys.stdin.read().split('### ')[1:]:
    h,*ls=pg.rstrip().split('\n');name,lang,url,saved=h.split();year=saved[:4];out=[];ev=[];S=dict(T='',G='',M='',Z='',D='');last={};op=False;n=zlib.crc32(name.encode())%9000
    for l in ls:
        if l[:2] in('= ','- '):
            c=l[2:].split('|')+['']*6;L,v=dates(c[0]);n+=1+len(c[1])%7
            v.update(t=c[1],p=c[2],a=c[3],b=c[4],c=c[5],f=c[6],n=str(n),s=re.sub('[^a-z0-9]+','-',unicodedata.normalize('NFKD',txt(c[1]).lower()).encode('ascii','ignore').decode()).strip('-')[:32])
            for k,key in(('M',L[0].d.month),('G',L[0].d.date())):
                if S[k] and last.get(k)!=key:
                    if op and S['Z']: out.append(S['Z'])
                    out.append(fill(S[k],v));last[k]=key;op=True
            out.append(fill(S['T'],v))
            if l[0]=='=': ev+=[(x,c[1],c[2] or S['D']) for x in L]
            continue
        if op and S['Z']: out.append(S['Z']);op=False;last={}
        if re.match('[TGMZD]( |$)',l): S[l[0]]=l[2:]
        elif re.match(r'[@~]\d',l):
            x,_,b=l[1:].partition(' ');L,v=dates(x);b=fill(b,v)
            if l[0]=='@':
                p=re.search(r'\(\((.*?)\)\)',b);ev+=[(x,re.search(r'\[\[(.*?)\]\]',b)[1],p[1] if p else S['D']) for x in L]
            out.append(re.sub(r'\[\[|\]\]|\(\(|\)\)','',b))
        elif l.startswith('CAL '):
            y,m=map(int,l[4:].split('-'));on={x.d.day for x,_,_ in ev if x.d.month==m}
            out.append('<tr>'+''.join(f'<th>{x}</th>' for x in N[lang][1])+'</tr>'+''.join('<tr>'+''.join(f'<td><a href="?d={y}-{m:02}-{d:02}">{d}</a></td>' if d in on else f'<td>{d or ""}</td>' for d in w)+'</tr>' for w in calendar.monthcalendar(y,m)))
        else: out.append(l)
    s=f'<!-- https://{url} {saved}\n'+''.join(f'{x:iso} | {txt(t)} | {txt(p)}'.rstrip()+'\n' for x,t,p in ev)+'-->\n'+'\n'.join(out)+'\n'
    open(f'/tmp/written/world/{name}.html','w').write(s);print(name,len(ev),len('\n'.join(out).encode()),'' if not ev else 'wd='+''.join(str(x.d.isoweekday()) for x,_,_ in ev))
